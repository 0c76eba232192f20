package observe

import (
	"slices"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/result"
)

// This file is the one place that decides what became of a text. Everything later only reads it.

// describe reports on a string from its first sighting and its fullest copy.
func (c *conversation) describe(s *source, first *sample, fullest sighting) result.TextSeen {
	seen := result.TextSeen{
		Sent: utf8.RuneCountInString(s.Value), Kept: fullest.Kept, Whole: fullest.Whole, KeptBytes: fullest.KeptBytes, KeptUTF16: fullest.KeptUTF16,
		Ranges: append([][2]int{}, fullest.Ranges...), Suffix: fullest.Suffix, Altered: len(fullest.Changes) > 0,
		Step: c.replyingStep(s.Source),
	}
	seen.OnScreen, seen.Screen = c.observer.onScreen(s)
	if first != nil {
		seen.Seen, seen.Request, seen.After = true, new(first.first.number), new(string(first.first.label.After))
		seen.Place, seen.Path = new(string(first.Place)), new(first.partPath+first.Path)
	}
	if fullest.in != nil {
		seen.KeptAfter = new(string(fullest.in.first.label.After))
	}
	seen.Fate, seen.Unsent = c.observer.fate(s.Source, s.Value, arrivalOf{seen.Seen || seen.Kept > 0, seen.Whole, seen.Altered})
	seen.Untried = seen.Fate == result.Unsent
	return seen
}

// arrivalOf says how much of a text or a piece of media is in the model's requests.
type arrivalOf struct{ some, all, altered bool }

func (o *observer) fate(of declaration.Source, text string, came arrivalOf) (result.Fate, result.UnsentReason) {
	switch {
	case came.all && came.altered:
		return result.Altered, ""
	case came.all:
		return result.Whole, ""
	case came.some:
		return result.Cut, ""
	}
	if at, wasSent := o.sentAt(of, text); wasSent && (!o.isBridged(of) || o.wasDue(of, at)) {
		return result.Dropped, ""
	}
	if o.holderOf(of) != "" {
		return result.Unsent, result.HeldBack
	}
	return result.Unsent, o.whyUnsent(of)
}

func (o *observer) whyUnsent(text declaration.Source) result.UnsentReason {
	if text.Origin.Kind == declaration.FromWorkspace {
		_, why := o.givenAt(text)
		return why
	}
	server, log := o.serverOf(text), o.logs[text.Origin.Name]
	steps := script.Asking(o.capture.Script, server, text)
	isSupported := func(step script.Step) bool { return o.outcomeOf(step, text) != script.Unsupported }
	kind, key, _, _ := text.Item()
	switch {
	case slices.Contains(log.details(capture.Login), string(script.Unsupported)), slices.Contains(log.details(capture.Skipped), text.Action()):
		return result.Unsupported
	case o.wasAskedFor(text):
		return result.CallFailed
	case o.capture.Places.FlagFor(text) != "":
		return result.Flagged
	case kind == declaration.Tools && o.withheld(server, key):
		return result.NotListed
	case len(steps) > 0 && !slices.ContainsFunc(steps, isSupported):
		return result.Unsupported
	case len(steps) == 0 && !server.SendsUnasked(text) && o.capture.Run.Mode == result.Scripted:
		return result.NoStep
	}
	return result.NeverAsked
}

// replyingStep is the first step whose reply would hold a string: one that asks for it, or calls the tool whose action sends it.
func (c *conversation) replyingStep(text declaration.Source) *string {
	kind, key, _, _ := text.Item()
	if kind == declaration.Tools && text.Answer() == "" {
		return nil // a definition is in no reply
	}
	// All strings of one answer, one action or one item's entry have the same step.
	at := place{text.Origin.Name, kind, key, text.Answer() + text.Action()}
	if isFiled(text) {
		at.field = text.Local()
	}
	if _, known := c.replying[at]; !known {
		c.replying[at] = nil
		steps := script.Asking(c.steps, c.observer.serverOf(text), text)
		if len(steps) == 0 && kind == declaration.Tools {
			// A call that matches another case gets that case's answer in this one's place.
			isOther := func(step script.Step) bool {
				return step.Verb != script.Call || step.Object != text.Origin.Name+"/"+key
			}
			steps = slices.DeleteFunc(script.Singly(c.steps), isOther)
		}
		if first := slices.IndexFunc(steps, script.Step.GetsReply); first >= 0 {
			c.replying[at] = &steps[first].Label
		}
	}
	return c.replying[at]
}
