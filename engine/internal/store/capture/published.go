package capture

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// A published capture is plain JSON. Its requests' bodies can be most of a gigabyte,
// so they pass around the JSON library, which would copy and check them several times.

// Published yields the text of a capture's published file, in pieces that split no string. A body has a line for each of its parts.
func (c *Capture) Published(yield func(piece string) bool) {
	placeholder := jsondoc.Of(rand.Text())
	bare := *c
	bare.Exchanges = []*Exchange{}
	var bodies []jsondoc.Doc
	for _, exchange := range c.Exchanges {
		without := *exchange
		if without.Body != "" {
			bodies, without.Body = append(bodies, without.Body), placeholder
		}
		bare.Exchanges = append(bare.Exchanges, &without)
	}
	for i, piece := range strings.Split(string(jsondoc.Indented(bare)), string(placeholder)) {
		if !yield(piece) || i == len(bodies) {
			return
		}
		body, done := string(bodies[i]), 0
		for path, part := range bodies[i].Parts {
			if len(path) == 1 {
				continue // only the elements of lists start a line
			}
			if !yield(body[done:part.Index]) || !yield("\n        ") {
				return
			}
			done = part.Index
		}
		if !yield(body[done:]) {
			return
		}
	}
}

func (s *Store) readPublished(id string) (*Capture, error) {
	path := filepath.Join(s.dir, id+".json")
	text, err := jsondoc.ReadText(path)
	if err != nil {
		return nil, err
	}
	rest, bodies := takeBodies(text)
	var c onDisk
	if err := jsondoc.DecodeFile(path, rest, "capture", Format, &c); err != nil {
		return nil, err
	}
	if err := c.accept(); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	for i, exchange := range c.Exchanges {
		exchange.Body = bodies[i]
	}
	return &c.Capture, nil
}

// takeBodies takes each exchange's body out of a published capture, by the exchange's place. The rest keeps its line numbers.
func takeBodies(text jsondoc.Doc) (rest []byte, bodies map[int]jsondoc.Doc) {
	bodies, done := map[int]jsondoc.Doc{}, 0
	for i, exchange := range text.Get("exchanges").ForEach {
		// A body that is no JSON stays, so that decoding names its line.
		if body := exchange.Get("body"); body.Exists() && gjson.Valid(body.Raw) {
			rest = append(append(rest, text[done:body.Index]...), "null"+strings.Repeat("\n", strings.Count(body.Raw, "\n"))...)
			bodies[int(i.Num)], done = jsondoc.Doc(body.Raw).Compact(), body.Index+len(body.Raw)
		}
	}
	return append(rest, text[done:]...), bodies
}
