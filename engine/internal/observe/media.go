package observe

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/result"
)

// arrival is a media block in a request, and the first request that held it there.
type arrival struct {
	wire.Media
	digest string
	first  *request
}

func digestOf(media wire.Media) string { return fmt.Sprintf("%x", sha256.Sum256(media.Bytes())) }

// media follows each block of the servers by its bytes. One that the app resized
// or encoded anew is known by its coming with the answer that held it.
func (c *conversation) media() (map[string]result.MediaSeen, error) {
	var blocks []declaration.Text
	for _, server := range c.observer.capture.Servers {
		blocks = append(blocks, server.Media()...)
	}
	media := map[string]result.MediaSeen{}
	if len(blocks) == 0 {
		return media, nil
	}
	var arrivals []arrival
	for r, part := range c.distinctParts {
		for _, shown := range part.Media {
			arrivals = append(arrivals, arrival{shown, digestOf(shown), r})
		}
	}
	sent, asText := map[string]bool{}, map[string]align.Copy{}
	for _, block := range blocks {
		digest := digestOf(wire.Media{Data: block.Value})
		media[block.Source.String()], sent[digest] = result.MediaSeen{Digest: digest}, true
	}
	for _, d := range c.deliveries() {
		var missing []declaration.Text
		for _, block := range blocks {
			if placeOf(declaration.OfMedia(block.Source)) != d.place {
				continue
			}
			seen := media[block.Source.String()]
			if found := c.asText(block, d); found.Beats(asText[block.Source.String()]) {
				asText[block.Source.String()], seen.AsText = found, true
			}
			if at := slices.IndexFunc(arrivals, func(a arrival) bool { return a.digest == seen.Digest && a.first.number >= d.next.number }); at >= 0 {
				seen = arrived(seen, arrivals[at])
			} else if !seen.Seen {
				missing = append(missing, block)
			}
			media[block.Source.String()] = seen
		}
		if err := pairAltered(missing, c.strangersWith(d, arrivals, sent), media); err != nil {
			return nil, err
		}
	}
	var losses []loss
	for _, block := range blocks {
		path := block.Source.String()
		seen := media[path]
		came := arrivalOf{some: seen.AsText, all: seen.Seen || asText[path].Whole, altered: seen.Altered || !seen.Seen}
		seen.Fate, seen.Unsent = c.observer.fate(declaration.OfMedia(block.Source), block.Value, came)
		seen.Untried = seen.Fate == result.Unsent
		media[path] = seen
		if seen.Fate == result.Dropped {
			// Files of one type start and end alike.
			losses = append(losses, loss{what: path, text: block.Value[len(block.Value)/4 : 3*len(block.Value)/4]})
		}
	}
	return media, c.confirm(losses)
}

// asText finds the fullest copy of a block's base64 in the texts that came once it was delivered.
func (c *conversation) asText(block declaration.Text, d delivery) (best align.Copy) {
	of := &source{Source: block.Source, Value: block.Value}
	for _, in := range c.samples {
		if in.first.number < d.next.number {
			continue
		}
		if found := of.copyIn(in, nil, c.observer.pool.unlikeText(of)); found.Beats(best) && (c.carries(d, in) || in.Place != wire.Result) {
			best = found
		}
	}
	return best
}

// strangersWith lists the media that first came with a delivery, and whose bytes no server sent.
func (c *conversation) strangersWith(d delivery, arrivals []arrival, sent map[string]bool) (strangers []arrival) {
	for _, a := range arrivals {
		inStep := a.first == d.next || c.observer.capture.Run.Mode == result.Scripted && a.first.number > d.next.number && a.first.label.Step == d.next.label.Step
		// An app that moves its cache mark makes an old part look new.
		isOld := slices.ContainsFunc(arrivals, func(b arrival) bool { return b.digest == a.digest && b.first.number < a.first.number })
		if inStep && !sent[a.digest] && (!isOld || c.isNewResult(a)) {
			strangers = append(strangers, a)
		}
	}
	return strangers
}

// isNewResult reports whether a request holds more copies of a block than the request before it.
func (c *conversation) isNewResult(a arrival) bool {
	copies := func(r *request) (n int) {
		for _, part := range r.Parts {
			for _, shown := range part.Media {
				if shown.Data == a.Data {
					n++
				}
			}
		}
		return n
	}
	return copies(a.first) > copies(c.requests[a.first.number-2])
}

func arrived(seen result.MediaSeen, a arrival) result.MediaSeen {
	seen.Seen, seen.Altered, seen.MIMEType, seen.Bytes = true, a.digest != seen.Digest, strings.Clone(a.Type), len(a.Bytes())
	seen.Width, seen.Height = a.Pixels()
	return seen
}

// pairAltered matches the media that no server sent with the blocks of an answer that never arrived as sent: the app has
// re-encoded them. If it also dropped some blocks, an image is matched by its proportions.
func pairAltered(missing []declaration.Text, strangers []arrival, media map[string]result.MediaSeen) error {
	for i, stranger := range strangers {
		candidates := slices.DeleteFunc(slices.Clone(missing), func(block declaration.Text) bool { return !isLike(wire.Media{Data: block.Value}, stranger.Media) })
		switch left := len(strangers) - i; {
		case len(missing) == 0:
			return nil
		case len(missing) == left:
			candidates = missing
		case len(candidates) == 0 || len(candidates) > left:
			return fmt.Errorf("request %d holds a changed %s, and there is no telling whether it is %s", stranger.first.number, stranger.Type, missing[0].Source)
		}
		path := candidates[0].Source.String()
		media[path] = arrived(media[path], stranger)
		missing = slices.DeleteFunc(missing, func(block declaration.Text) bool { return block.Source.String() == path })
	}
	return nil
}

// isLike reports whether two images have the same proportions, or neither is an image.
func isLike(sent, shown wire.Media) bool {
	sentWidth, sentHeight := sent.Pixels()
	width, height := shown.Pixels()
	if sentWidth == 0 || width == 0 {
		return sentWidth == width
	}
	// Scaling rounds each side to a whole pixel.
	return math.Abs(float64(width*sentHeight-height*sentWidth)) <= float64(sentWidth+sentHeight)
}
