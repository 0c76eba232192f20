package observe

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// numbers says what became of the servers' long numbers, and of the numbers in the script's arguments.
func (c *conversation) numbers(calls []receivedCall) map[string]result.NumberSeen {
	seen := map[string]result.NumberSeen{}
	for _, server := range c.observer.capture.Servers {
		// shown holds the numbers at each place, which are read only once.
		shown := map[place]spellings{}
		sent := sync.OnceValue(func() spellings { return spellingsIn(string(jsondoc.Of(server.Items))) })
		for _, number := range server.LongNumbers() {
			at := placeOf(number.Source)
			if shown[at] == nil {
				shown[at] = spellingsIn(c.shownAt(at)...)
			}
			seen[number.Source.String()] = shown[at].judge(number.Value, sent())
		}
	}
	for _, step := range script.Singly(c.steps) {
		if step.Verb != script.Call || c.observer.capture.Run.Mode == result.Live {
			continue
		}
		got := map[string]string{}
		if call, arrived := c.takeCall(step, &calls); arrived {
			for _, number := range declaration.Numbers(call.arguments(), step.ArgumentSource()) {
				got[number.Source.String()] = strings.Clone(number.Value)
			}
		}
		for _, number := range declaration.Numbers(step.Arguments, step.ArgumentSource()) {
			argument := result.NumberSeen{Sent: strings.Clone(number.Value)}
			if spelling, arrived := got[number.Source.String()]; arrived {
				argument.Got, argument.Rounded = &spelling, !isSameNumber(number.Value, spelling)
			}
			seen[number.Source.String()] = argument
		}
	}
	return seen
}

// shownAt lists what the model was shown at a place: a tool's definition, or the results that passed an answer on.
func (c *conversation) shownAt(at place) (texts []string) {
	for target, match := range c.resolved() {
		if match.Own && at == (place{server: target.Server, kind: declaration.Tools, key: target.Item.Key}) {
			texts = append(texts, match.Text)
		}
	}
	for _, d := range c.deliveries() {
		if d.place != at {
			continue
		}
		for _, in := range c.samples {
			if c.carries(d, in) {
				texts = append(texts, in.Value)
			}
		}
		// The Gemini format can hold a result's numbers as JSON, outside any text.
		for _, part := range c.distinctParts {
			for i, response := range gjson.Get(part.Raw, "[parts.#.functionResponse,parts.#.function_response].@flatten").Array() {
				if i < len(part.Results) && (wire.Text{Call: part.Results[i]}).Answers(d.calls...) {
					for _, number := range declaration.Numbers(jsondoc.Doc(response.Raw), declaration.Source{}) {
						texts = append(texts, number.Value)
					}
				}
			}
		}
	}
	return texts
}

// spellings are the numbers in some texts, by the double that each rounds to.
type spellings map[float64][]string

var numberPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-?\d+(\.\d+)?([eE][+-]?\d{1,3})?`) })

func spellingsIn(texts ...string) spellings {
	all := spellings{}
	for _, text := range texts {
		for _, spelling := range numberPattern().FindAllString(text, -1) {
			if value, err := strconv.ParseFloat(spelling, 64); err == nil && !slices.Contains(all[value], spelling) {
				all[value] = append(all[value], strings.Clone(spelling))
			}
		}
	}
	return all
}

// judge looks for a number, or for other digits that give the same double. If the server never sent those digits, the app
// has rounded the number. That holds even beside an exact copy, since a result may repeat the number in its text.
func (shown spellings) judge(number string, sent spellings) result.NumberSeen {
	seen := result.NumberSeen{Sent: strings.Clone(number)}
	value, _ := strconv.ParseFloat(number, 64) // one that is too large matches nothing
	for _, spelling := range shown[value] {
		switch same := func(other string) bool { return isSameNumber(other, spelling) }; {
		case same(number):
			seen.Got = &spelling
		case !slices.ContainsFunc(sent[value], same):
			seen.Got, seen.Rounded = &spelling, true
			return seen
		}
	}
	return seen
}

func isSameNumber(a, b string) bool {
	// This holds some 300 digits, and unlike a fraction it stays small with any exponent.
	const bits = 1024
	x, okX := new(big.Float).SetPrec(bits).SetString(a)
	y, okY := new(big.Float).SetPrec(bits).SetString(b)
	return a == b || okX && okY && x.Cmp(y) == 0
}
