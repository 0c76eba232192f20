package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/tokens"
	"github.com/dyetrace/dyetrace/engine/result"
)

// tokenCounter estimates tokens, each text once.
type tokenCounter map[string]int

func (t tokenCounter) count(text string) int {
	if _, known := t[text]; !known {
		t[text] = tokens.Count(text)
	}
	return t[text]
}

func (c *conversation) tokens() *result.Tokens {
	counter := tokenCounter{}
	names := map[string]bool{}
	for _, match := range c.resolved() {
		names[match.Name] = true
	}
	costs := map[*wire.Content]int{}
	cost := func(r *request) (total int) {
		for _, part := range r.Parts {
			if _, known := costs[part.Content]; !known {
				costs[part.Content] = c.partCost(r, part, names, counter)
			}
			total += costs[part.Content]
		}
		return total
	}
	tokens := &result.Tokens{Upfront: cost(c.ready()), Results: map[string]int{}, Tools: map[string]int{}}
	offers := c.offersByName()
	for target, match := range c.resolved() {
		for _, offer := range offers[match.Name] {
			if match.Own && !target.Item.Filler {
				tokens.Tools[target.Ref] = max(tokens.Tools[target.Ref], counter.count(offer.Text))
			}
		}
	}
	// stepOf has the call, read or skill step that each sample is the result of.
	stepOf := map[*sample]string{}
	for _, step := range script.Singly(c.steps) {
		if step.Verb != script.Call && step.Verb != script.Read && step.Verb != script.Skill {
			continue
		}
		tokens.Results[step.Label] = 0
		calls := c.observer.ends[step.Label].Calls()
		for _, s := range c.samples {
			// Some apps put a skill into a message of their own.
			if s.Answers(calls...) || step.Verb == script.Skill && s.Place == wire.User && s.first.label.Step == step.Label {
				stepOf[s] = step.Label
			}
		}
	}
	for _, r := range c.requests {
		tokens.Found = max(tokens.Found, cost(r)-tokens.Upfront)
		carried := map[string]int{}
		for _, s := range r.samples {
			if step := stepOf[s]; step != "" {
				carried[step] += counter.count(s.Value)
			}
		}
		for step, count := range carried {
			tokens.Results[step] = max(tokens.Results[step], count)
			if !r.exchange.Waited {
				tokens.Paid += count
			}
		}
	}
	tokens.Upfront += c.filedCost(counter)
	return tokens
}

// filedCost counts what the request before the first step holds of files, hooks and the entries of skills.
func (c *conversation) filedCost(counter tokenCounter) (total int) {
	spans := map[*sample][]align.Span{}
	if len(c.observer.capture.Workspaces) > 0 {
		texts, _ := c.findTexts() // an error is about a server's instructions
		for s, f := range texts {
			if isFiled(s.Source) {
				spans[f.fullest.in] = append(spans[f.fullest.in], f.fullest.Spans...)
			}
		}
	}
	for i, l := range c.listings() {
		spans[l.description.fullest.in] = append(spans[l.description.fullest.in], l.description.fullest.Spans...)
		for _, in := range l.samples {
			for _, entry := range c.observer.skills[i].ListedIn(in.Value) {
				spans[in] = append(spans[in], align.Span{entry.From, entry.To})
			}
		}
	}
	for _, in := range c.ready().samples {
		// Texts that are alike share a copy, which costs only once.
		slices.SortFunc(spans[in], func(a, b align.Span) int { return cmp.Or(a[0]-b[0], b[1]-a[1]) })
		counted := 0
		for _, span := range spans[in] {
			total += counter.count(in.Value[min(span[1], max(counted, span[0])):span[1]])
			counted = max(counted, span[1])
		}
	}
	return total
}

// partCost counts the servers' tool offers in a part, and their instructions where no offer includes them.
func (c *conversation) partCost(r *request, part wire.Part, names map[string]bool, counter tokenCounter) (total int) {
	offers := slices.DeleteFunc(slices.Clone(c.observer.catalog.In(r.Request, part)), func(offer toolaccess.Offer) bool { return !names[offer.Name] })
	for _, offer := range offers {
		total += counter.count(offer.Text)
	}
	for _, server := range c.observer.capture.Servers {
		instructions := c.observer.byPath[server.Name+"/instructions"]
		for _, in := range c.byContent[part.Content] {
			if instructions == nil {
				break
			}
			for _, span := range instructions.copyIn(in, nil, anyPiece).Spans {
				text := in.Value[span[0]:span[1]]
				if !slices.ContainsFunc(offers, func(offer toolaccess.Offer) bool { return strings.Contains(offer.Description, text) }) {
					total += counter.count(text)
				}
			}
		}
	}
	return total
}
