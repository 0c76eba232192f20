package observe

import (
	"cmp"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/result"
)

// found is where a string first appeared, and its fullest copy.
type found struct {
	first   *sample
	fullest sighting
}

// finds collects what was found of each string.
type finds map[*source]found

// add takes a copy in, if it is better than those before it.
func (f finds) add(s *source, seen sighting) {
	if earlier := f[s]; seen.Beats(earlier.fullest.Copy) {
		f[s] = found{cmp.Or(earlier.first, seen.in), seen}
	}
}

// isExact reports whether a string needs no more looking for.
func (f finds) isExact(s *source) bool { return f[s].fullest.Whole && f[s].fullest.Changes == nil }

func (c *conversation) texts() (map[string]result.TextSeen, error) {
	all, err := c.findTexts()
	if err != nil {
		return nil, err
	}
	texts := map[string]result.TextSeen{}
	var losses []loss
	for _, s := range c.observer.sources {
		f, isProse := all[s]
		if !isProse {
			continue
		}
		texts[s.String()] = c.describe(s, f.first, f.fullest)
		switch {
		case f.fullest.Whole:
		case isFiled(s.Source):
			err = cmp.Or(err, c.confirmFiled(s, f.fullest.Kept))
		default:
			losses = append(losses, loss{what: s.String(), text: s.Value, kept: f.fullest.Ranges})
		}
	}
	return texts, cmp.Or(err, c.confirm(losses))
}

// findTexts looks for all prose without the help of markers. Prose repeats itself, so each
// string is looked for only at its own place: in its tool's definition, in the result of
// the call that it answered, in a listing of its server, or under its server's name.
func (c *conversation) findTexts() (finds, error) {
	if c.found != nil {
		return c.found, nil
	}
	all := finds{}
	places := map[place][]*source{}
	var files []*source
	for _, text := range c.observer.capture.Prose() {
		s := c.observer.byPath[text.Source.String()]
		all[s] = found{}
		if !isFiled(s.Source) {
			places[placeOf(text.Source)] = append(places[placeOf(text.Source)], s)
		} else if !isDescription(s.Source) {
			files = append(files, s)
		}
	}
	c.findFiles(files, all)
	for i, l := range c.listings() {
		if of := c.observer.descriptionOf(c.observer.skills[i]); l.description.first != nil && !c.observer.skills[i].Filler {
			all[of] = l.description
		}
	}
	for _, d := range c.deliveries() {
		c.answerScope(d, places[d.place]).search(all)
	}
	offers := c.offersByName()
	for _, target := range c.observer.catalog.Targets {
		if match := c.resolved()[target]; match.Own {
			sources := places[place{server: target.Server, kind: declaration.Tools, key: target.Item.Key}]
			c.findInDefinitions(target, sources, offers[match.Name], all)
		}
	}
	for _, server := range c.observer.capture.Servers {
		c.listingScope(server, places[place{server: server.Name, kind: declaration.Resources}]).search(all)
		c.mentionScope(server, places[place{server: server.Name}]).search(all)
		for _, trigger := range server.Triggers() {
			for _, action := range trigger.Do {
				c.actionScope(server, action, places[place{server: server.Name, field: action.Path}]).search(all)
			}
		}
		if instructions := places[place{server: server.Name, field: "instructions"}]; instructions != nil {
			if err := c.findInstructions(instructions[0], all); err != nil {
				return nil, err
			}
		}
	}
	c.found = all
	return all, nil
}

// place names the strings that arrive together. Fields that do not matter for that are empty.
type place struct {
	server string
	kind   declaration.Kind
	key    string
	// field is "instructions", an action such as "on/0/do/1", or an answer such as "result" or "cases/0/error".
	field string
}

func placeOf(text declaration.Source) place {
	kind, key, _, isItem := text.Item()
	switch server := text.Origin.Name; {
	case text.Action() != "":
		return place{server: server, field: text.Action()}
	case text.IsInstructions():
		return place{server: server, field: "instructions"}
	case text.Answer() != "":
		return place{server, kind, key, text.Answer()}
	case kind == declaration.Tools:
		return place{server: server, kind: kind, key: key}
	case !isItem || kind == declaration.Prompts:
		return place{server: server}
	default:
		// Some apps list resources and templates in one result.
		return place{server: server, kind: declaration.Resources}
	}
}

// answerScope is for the strings of an answer that a server really gave.
func (c *conversation) answerScope(d delivery, sources []*source) *scope {
	s := &scope{sources: sources, allStrings: c.observer.pool, rivals: newPool(sources), sharing: true}
	if len(sources) == 0 {
		return s
	}
	for _, in := range c.samples {
		switch {
		case c.carries(d, in) || (d.kind == declaration.Prompts || d.next.label.After == script.Mention) && in.first == d.next && in.Place == wire.User:
			s.samples = append(s.samples, in)
		case in.Place != wire.Result && in.Place != wire.InTools && in.first.number >= d.next.number:
			// An app may move a part of a result into a message.
			s.elsewhere = append(s.elsewhere, in)
		}
	}
	return s
}

// actionScope is for the strings of an action, which an app may pass on in any text that follows.
func (c *conversation) actionScope(server *declaration.Server, action declaration.Action, sources []*source) *scope {
	s := &scope{sources: sources, allStrings: c.observer.pool}
	sent := c.observer.firstActed(server.Name, action.Path)
	for _, in := range c.samples {
		if sent > 0 && in.first.exchange.At > sent && in.Place != wire.InTools {
			s.samples = append(s.samples, in)
		}
	}
	return s
}

// listingScope is for the descriptions of a server's resources and templates.
func (c *conversation) listingScope(server *declaration.Server, sources []*source) *scope {
	s := &scope{sources: sources, allStrings: c.observer.pool}
	if len(sources) == 0 {
		return s
	}
	for _, other := range c.observer.sources {
		if placeOf(other.Source) == placeOf(sources[0].Source) && !slices.Contains([]string{"title", "description"}, other.Last()) {
			s.names = append(s.names, other)
		}
	}
	for _, in := range c.samples {
		lists := func(step script.Step) bool {
			return step.Object == server.Name && !step.Verb.ByUser() && in.Answers(c.observer.ends[step.Label].Calls()...)
		}
		if slices.ContainsFunc(c.steps, lists) || c.observer.capture.Run.Mode == result.Live && in.Place == wire.Result && c.listed(server.Name, in.first) {
			s.samples = append(s.samples, in)
		} else {
			s.elsewhere = append(s.elsewhere, in)
		}
	}
	return s
}

// mentionScope is for what an app may say of a server and its prompts in a message of its own.
func (c *conversation) mentionScope(server *declaration.Server, sources []*source) *scope {
	s := &scope{sources: sources, allStrings: c.observer.pool, near: []string{server.Name}}
	for _, prompt := range server.Items[declaration.Prompts] {
		s.near = append(s.near, prompt.Name())
	}
	for _, in := range c.samples {
		if in.Place != wire.InTools && in.Place != wire.Result {
			s.samples = append(s.samples, in)
		} else {
			s.elsewhere = append(s.elsewhere, in)
		}
	}
	return s
}
