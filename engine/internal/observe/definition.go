package observe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/accept"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/observe/outline"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// shownOffer is an offer, and where it first stood.
type shownOffer struct {
	toolaccess.Offer
	first    *request
	partPath string
}

// sample is one of the offer's texts.
func (o shownOffer) sample(text string) *sample {
	return &sample{Text: wire.Text{Value: text, Place: o.Place}, first: o.first, partPath: o.partPath}
}

// offersByName lists the distinct offers of each tool, in the order in which they came.
func (c *conversation) offersByName() map[string][]shownOffer {
	offers := map[string][]shownOffer{}
	for r, part := range c.distinctParts {
		for _, offer := range c.observer.catalog.In(r.Request, part) {
			if !slices.ContainsFunc(offers[offer.Name], func(earlier shownOffer) bool { return earlier.Text == offer.Text }) {
				offers[offer.Name] = append(offers[offer.Name], shownOffer{offer, r, part.Path})
			}
		}
	}
	return offers
}

// shownSchemas reads an offer's input and output schema. One that it does not show is empty.
func shownSchemas(offer toolaccess.Offer) (input, output *outline.Schema, err error) {
	if offer.Declaration != "" {
		input, output, err = outline.FromTypeScript(offer.Declaration)
		if offer.Damaged {
			err = nil
		}
		return input, output, err
	}
	var returned jsondoc.Doc
	for _, field := range []string{"outputSchema", "output_schema", "responseJsonSchema", "response_json_schema", "response"} {
		returned = cmp.Or(returned, offer.Field(field))
	}
	return outline.FromJSON(offer.Schema), outline.FromJSON(returned), nil
}

// compareSchema says how an input schema changed, or nil if the offer shows none.
func compareSchema(target *toolaccess.Target, offer toolaccess.Offer) (*result.SchemaSeen, error) {
	sent := target.Item.Entry.At("inputSchema")
	seen := &result.SchemaSeen{Form: "json", Lost: []string{}, Gained: []string{}, Erased: []string{}, ChangedAt: []string{}, Acceptance: result.NoChange()}
	switch {
	case offer.Schema != "":
		lost, gained := outline.Diff(sent, offer.Schema)
		seen.Lost, seen.Gained = append(seen.Lost, lost...), append(seen.Gained, gained...)
		if len(lost)+len(gained) == 0 {
			return seen, nil
		}
	case offer.Declaration == "":
		return nil, nil
	}
	shown, _, err := shownSchemas(offer)
	if err != nil {
		return nil, fmt.Errorf("cannot read the TypeScript declaration of %s: %w", target.Ref, err)
	}
	own := outline.FromJSON(sent)
	if offer.Damaged {
		seen.Uncompared = []string{""}
	} else if sent != "" {
		seen.Acceptance = accept.Compare(own, shown)
	}
	if offer.Schema != "" && len(seen.Lost) == 0 {
		return seen, nil
	}
	pairing := outline.Pair(own, shown)
	if offer.Schema == "" {
		seen.Form, seen.Lost = "typescript", append(seen.Lost, pairing.Unmentioned()...)
	}
	seen.Erased = append(seen.Erased, pairing.Erased()...)
	return seen, nil
}

// findInDefinitions looks for a tool's own strings in each form in which it was offered.
func (c *conversation) findInDefinitions(target *toolaccess.Target, sources []*source, offers []shownOffer, all finds) {
	// Codex puts the server's instructions into each tool's description.
	neighbours := slices.Clone(sources)
	if instructions := c.observer.byPath[target.Server+"/instructions"]; instructions != nil {
		neighbours = append(neighbours, instructions)
	}
	rivals := newPool(neighbours)
	sentInput, sentOutput := outline.FromJSON(target.Item.Entry.At("inputSchema")), outline.FromJSON(target.Item.Entry.At("outputSchema"))
	for _, offer := range offers {
		// compareSchema reports a declaration that cannot be read.
		input, output, _ := shownSchemas(offer.Offer)
		schemas := map[string]*outline.Pairing{"inputSchema": outline.Pair(sentInput, input), "outputSchema": outline.Pair(sentOutput, output)}
		description, whole := offer.sample(offer.Description), offer.sample(offer.Text)
		for _, s := range sources {
			if all.isExact(s) {
				continue
			}
			field := s.Field()
			if pairing := schemas[field[0]]; pairing != nil {
				found := pairing.Find(field[1:], s.Value)
				all.add(s, sighting{found.Copy, offer.sample(found.In)})
			} else if own := offer.Field(field...).Parse().Str; own != "" && field[0] != "description" {
				all.add(s, sighting{s.sent().Among(align.NewSeen(own), nil), offer.sample(own)})
			} else {
				all.add(s, sighting{findInDescription(s, description, neighbours), description})
			}
			// An app may have moved the string within the definition.
			if !all[s].fullest.Whole {
				all.add(s, sighting{findDistinctive(s, whole, rivals), whole})
			}
		}
	}
}

// findInDescription looks for a tool's description, or for a title that the app may have joined to it.
func findInDescription(of *source, in *sample, neighbours []*source) align.Copy {
	var rivals []*align.Sent
	copiesTaken := 0
	for _, other := range neighbours {
		if isDescription := slices.Equal(other.Field(), []string{"description"}); other != of && (isDescription || other.IsInstructions()) {
			rivals = append(rivals, other.sent())
			if other.Value == of.Value {
				copiesTaken++
			}
		}
	}
	found := of.sent().Among(in.seen(), rivals)
	if of.Field()[0] == "description" || found.Whole && len(of.sent().Occurrences(in.seen())) > copiesTaken {
		return found
	}
	return align.Copy{}
}
