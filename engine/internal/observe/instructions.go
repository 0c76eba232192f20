package observe

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
)

// findInstructions looks for a server's instructions. Apps put them almost anywhere, so the
// text itself tells whose they are, unless another server's are alike. Then only a copy
// that stands under the server's name, or in one of its tools, counts.
func (c *conversation) findInstructions(of *source, all finds) error {
	opening := func(s *source) string { return head(s.sent().Collapsed(), align.Distinctive) }
	var others []*source
	alike := 0
	for _, other := range c.observer.sources {
		if other != of && other.IsInstructions() && opening(other) != "" && (other.sent().Holds(opening(of)) || of.sent().Holds(opening(other))) {
			alike++
		} else if other != of {
			others = append(others, other)
		}
	}
	rivals := c.observer.pool
	if alike > 0 {
		rivals = newPool(others)
	}
	for _, in := range c.samples {
		// A copy in a result does not count, since a tool may return the instructions. Nor does one among a schema's keywords.
		if all.isExact(of) || in.Owner != "" && !strings.HasSuffix(in.Path, ".description") ||
			slices.ContainsFunc(c.deliveries(), func(d delivery) bool { return c.carries(d, in) }) {
			continue
		}
		if alike == 0 {
			all.add(of, sighting{findAlone(of, in, rivals), in})
			continue
		}
		for _, r := range c.regions(in) {
			copied := findAlone(of, r.sample, rivals)
			unnamed := r.server == "" && copied.Kept > 0
			if unnamed && len(align.NewSent(opening(of)).Occurrences(r.seen())) <= alike {
				return fmt.Errorf("request %d holds instructions that could be those of server %q or of another, and names neither", in.first.number, of.Origin.Name)
			}
			if unnamed || r.server == of.Origin.Name {
				all.add(of, sighting{copied, r.sample})
			}
		}
	}
	return nil
}

// findAlone finds a string amid the app's own text. A short one has to be a phrase of its own, or stand in JSON under its name.
func findAlone(of *source, in *sample, rivals *pool) align.Copy {
	if len(of.sent().Occurrences(in.seen())) > 0 {
		for _, span := range of.sent().Apart(in.seen(), rivals.longerThan(of)) {
			isLabelled := strings.HasSuffix(in.Value[:span[0]], `"instructions":"`)
			if len(of.Value) >= align.Distinctive || isLabelled || align.StandsAlone(in.Value, span) && (in.Place != wire.InTools || strings.HasSuffix(in.Path, ".description")) {
				return of.sent().At(in.seen(), span)
			}
		}
	}
	return findPart(of, in, rivals)
}

// region is a stretch of a sample that is about one server, or about none.
type region struct {
	*sample
	server string
}

// regions splits a sample by the server that it is about: the owner of the tool
// that it defines or, in a message, the server that was last named.
func (c *conversation) regions(in *sample) (regions []region) {
	part := func(text string) *sample {
		stretch := *in
		stretch.Value, stretch.prepared = text, nil
		return &stretch
	}
	servers := map[string]string{}
	for target, match := range c.resolved() {
		servers[match.Name] = target.Server
		if match.Tool != nil {
			servers[cmp.Or(match.Tool.Namespace, match.Name)] = target.Server
		}
	}
	if server := servers[in.Owner]; server != "" {
		return []region{{in, server}}
	}
	for _, offer := range c.observer.catalog.InText(in.first.Request, in.Text) {
		if offer.Detail == toolaccess.Defined {
			regions = append(regions, region{part(offer.Text), servers[offer.Name]})
		}
	}
	if in.Place == wire.Result && regions != nil {
		return regions
	}
	regions = nil
	last := label{}
	for _, next := range append(c.observer.labels(in.Value), label{Span: align.Span{len(in.Value), len(in.Value)}}) {
		regions, last = append(regions, region{part(in.Value[last.Span[1]:next.Span[0]]), last.server}), next
	}
	return regions
}

// label is a place where an app names a server.
type label struct {
	align.Span
	server string
}

// labels finds the servers' names in a text, as they are or with odd characters replaced. A name within a server's own prose is no label.
func (o *observer) labels(text string) (labels []label) {
	const neighbours = 8
	for _, server := range o.capture.Servers {
		name := regexp.MustCompile(regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(server.Name, "."))
		for _, match := range name.FindAllStringIndex(text, -1) {
			span := align.Span{match[0], match[1]}
			around := []string{text[max(0, span[0]-neighbours):span[1]], text[span[0]:min(len(text), span[1]+neighbours)]}
			inProse := slices.ContainsFunc(o.sources, func(s *source) bool {
				return s.IsInstructions() && slices.ContainsFunc(around, func(piece string) bool { return len(piece) > span[1]-span[0] && strings.Contains(s.Value, piece) })
			})
			if !inProse && !withinWord(text, span) {
				labels = append(labels, label{span, server.Name})
			}
		}
	}
	// Of names that overlap, such as "shop" and "shop-eu", the longer one counts.
	slices.SortFunc(labels, func(a, b label) int { return cmp.Or(a.Span[0]-b.Span[0], b.Span[1]-a.Span[1]) })
	end := 0
	return slices.DeleteFunc(labels, func(l label) bool {
		overlaps := l.Span[0] < end
		end = max(end, l.Span[1])
		return overlaps
	})
}
