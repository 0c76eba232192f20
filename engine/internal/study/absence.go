package study

import (
	"slices"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/study/want"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// unsentText is what a run observes of a text or a piece of media that nobody sent, without the fields that say so.
const unsentText jsondoc.Doc = `{"seen": false, "lostAt": null, "request": null, "after": null, "place": null, "path": null, "kept": 0, "whole": false,
	"keptBytes": 0, "keptUTF16": 0, "ranges": [], "suffix": "", "keptAfter": null, "altered": false, "copies": 0, "late": false, "asText": false}`

// checkAbsences refuses a want that only says that a text is absent, if it takes a call that no step makes.
// A live model asks for what it likes, so its scenarios are left alone.
func (c wantChecker) checkAbsences(root []cue.Value) {
	if c.scenario.Live {
		return
	}
	conversations := root
	for _, subagent := range stepsOf(c.scenario.Script, script.Subagent) {
		conversations = slices.Concat(conversations, c.within(c.within(root, "subagents"), subagent.Label))
	}
	canBeSent := func(source declaration.Source) bool {
		return c.canBeSent(declaration.Named(c.marked.origins().Servers, source.Origin.Name), source)
	}
	c.refuseUnsent(c.within(conversations, "markers"), c.marked.markers, canBeSent)
	c.refuseUnsent(c.within(root, "texts"), c.marked.prose, canBeSent)
	c.refuseUnsent(c.within(root, "media"), c.marked.media, func(block declaration.Source) bool { return canBeSent(declaration.OfMedia(block)) })
}

func (c wantChecker) refuseUnsent(wants []cue.Value, sources sourcesByName, canBeSent func(declaration.Source) bool) {
	for _, literal := range literals(wants) {
		for name, entry := range want.Fields(literal) {
			if len(want.New(entry).Check(unsentText)) > 0 {
				continue // it would fail if nobody sent the text
			}
			var named []declaration.Source
			if name.ConstraintType() != cue.PatternConstraint {
				named = sources()[name.Unquoted()]
			} else {
				for candidate, its := range sources() {
					if want.Matches(name.Pattern(), candidate) {
						named = append(named, its...)
					}
				}
			}
			if len(named) > 0 && !slices.ContainsFunc(named, canBeSent) {
				c.loader.vacuous(entry, "no step makes the call that brings this, so it could never fail; add that call, or say untried: true")
			}
		}
	}
}

// canBeSent is false of a text that only a call brings, if no step makes that call. An app may read a resource or get a prompt by itself.
func (c wantChecker) canBeSent(server *declaration.Server, text declaration.Source) bool {
	kind, _, _, _ := text.Item()
	needsCall := workspace.EventOf(text) == workspace.AfterTool || server != nil && (kind == declaration.Tools && text.Answer() != "" || server.CallBefore(text) != "")
	return !needsCall || len(script.Asking(c.scenario.Script, server, text)) > 0
}
