package observe

import (
	"slices"
	"strings"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/result"
)

// source is one of a server's strings.
type source struct {
	declaration.Text
	prepared *align.Sent
}

func (s *source) sent() *align.Sent {
	if s.prepared == nil {
		s.prepared = align.NewSent(s.Value)
	}
	return s.prepared
}

// holds reports whether the string has a piece of collapsed text in it.
func (s *source) holds(piece string) bool {
	// Folding can make a text a few times longer.
	return 12*len(s.Value) >= len(piece) && s.sent().Holds(piece)
}

// attribute is the filter that decides whether pieces of text in a sample come
// from one string or could as well come from its rivals. A piece with one of the
// string's marker words, or a long one that no rival has, anchors the copy.
func attribute(in *sample, words []string, rivals []*source) align.Filter {
	return func(pieces []string) []bool {
		keep := make([]bool, len(pieces))
		anchored := false
		for i, piece := range pieces {
			marked := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(piece, word) })
			keep[i] = marked || !slices.ContainsFunc(rivals, func(rival *source) bool { return rival.holds(piece) })
			anchored = anchored || marked || keep[i] && len(piece) >= align.Distinctive
		}
		for i := range keep {
			// A result is about one thing, so there the anchor speaks for the other pieces too.
			keep[i] = anchored && (keep[i] || in.Place == wire.Result)
		}
		return keep
	}
}

// sighting is a copy of a string in a sample. The zero sighting is none.
type sighting struct {
	align.Copy
	in *sample
}

// describe reports on a string from its first sighting and its fullest copy.
func (c *conversation) describe(s *source, first *sample, fullest sighting) result.TextSeen {
	seen := result.TextSeen{
		Sent: len([]rune(s.Value)), Kept: fullest.Kept, Whole: fullest.Whole, KeptBytes: fullest.KeptBytes, KeptUTF16: fullest.KeptUTF16,
		Ranges: append([][2]int{}, fullest.Ranges...), Suffix: fullest.Suffix, Altered: len(fullest.Changes) > 0,
		Step: c.replyingStep(s.Path),
	}
	seen.OnScreen, seen.Screen = c.observer.onScreen(s)
	if first == nil {
		seen.Untried = c.untried(s.Path)
	} else {
		seen.Seen, seen.Request, seen.After = true, new(first.first.number), new(string(first.first.label.After))
		seen.Place, seen.Path = new(string(first.Place)), new(first.partPath+first.Path)
	}
	if fullest.in != nil {
		seen.KeptAfter = new(string(fullest.in.first.label.After))
	}
	return seen
}

// untried reports whether none of the steps that would have fetched a string was taken, or its action was never done.
func (c *conversation) untried(path declaration.Path) bool {
	if action := path.Action(); action != "" {
		return c.observer.firstActed(path[0], action) == 0
	}
	if slices.Contains(c.observer.logs[path[0]].details(capture.Login), string(script.Unsupported)) {
		return true // the app was never let in
	}
	steps := c.fetchers(path)
	return len(steps) > 0 && !slices.ContainsFunc(steps, func(step script.Step) bool {
		outcome := c.observer.ends[step.Label].Outcome
		return outcome != script.Unsupported && (outcome != script.Skipped || c.observer.capture.Run.Mode == result.Live)
	})
}

// fetchers are the steps that ask for a string of an item.
func (c *conversation) fetchers(path declaration.Path) []script.Step {
	kind, key, field, ok := path.Item()
	if !ok {
		return nil
	}
	isBody := slices.Contains(declaration.BehaviourFields(kind), field[0])
	var fetches func(step script.Step) bool
	fetches = func(step script.Step) bool {
		named := step.Object == path[0]+"/"+key
		switch step.Verb {
		case script.Subagent:
			return slices.ContainsFunc(script.Singly(step.Steps), fetches)
		case script.Pick:
			return kind == declaration.Prompts && named
		case script.Call:
			return kind == declaration.Tools && isBody && named
		case script.Read, script.Mention:
			return (kind == declaration.Resources || kind == declaration.Templates) && isBody && named
		}
		return !isBody && step.Object == path[0] && (step.Verb == script.Resources && kind == declaration.Resources || step.Verb == script.Templates && kind == declaration.Templates)
	}
	return slices.DeleteFunc(script.Singly(c.steps), func(step script.Step) bool { return !fetches(step) })
}

// replyingStep is the first step whose reply would hold a string: one that asks for it, or calls the tool whose action sends it.
func (c *conversation) replyingStep(path declaration.Path) *string {
	if action := path.Action(); action != "" {
		for _, trigger := range declaration.Named(c.observer.capture.Servers, path[0]).Triggers() {
			if slices.ContainsFunc(trigger.Do, func(a declaration.Action) bool { return a.Path == action }) {
				path = declaration.Path{path[0], string(declaration.Tools), trigger.Call, "result"}
			}
		}
	}
	for _, step := range c.fetchers(path) {
		if step.GetsReply() {
			return &step.Label
		}
	}
	return nil
}

// firstActed is when a server first did an action, or 0 if it never did.
func (o *observer) firstActed(server, action string) time.Duration {
	for _, event := range o.logs[server].events {
		if event.Kind == capture.Acted && event.Detail == action {
			return event.At
		}
	}
	return 0
}
