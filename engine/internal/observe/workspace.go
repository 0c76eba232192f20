package observe

import (
	"slices"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/result"
)

// givenAt is when a workspace's text was put before the app. A file is there from the start, and a
// hook's text once the app has run the hook. If the text never was, it says why.
func (o *observer) givenAt(text declaration.Source) (at time.Duration, why result.UnsentReason) {
	w, places := workspace.Named(o.capture.Workspaces, text.Origin.Name), o.capture.Places
	steps := script.Asking(o.capture.Script, nil, text)
	_, field := text.Skill()
	event := workspace.EventOf(text)
	needsStep := field == declaration.SkillBody || field == "files" || event == workspace.AfterTool
	if ran := slices.IndexFunc(o.capture.Events, func(e capture.Event) bool {
		return e.Kind == capture.Printed && e.Server == w.Name && e.Detail == text.Local()
	}); ran >= 0 {
		return o.capture.Events[ran].At, ""
	}
	switch {
	case event != "" && !places.Runs(w, event), event == "" && places.Path(w, text) == "":
		return 0, result.Unsupported
	case len(steps) > 0 && !slices.ContainsFunc(steps, func(step script.Step) bool { return o.outcomeOf(step, text) != script.Unsupported }):
		return 0, result.Unsupported
	case places.FlagFor(text) != "":
		return 0, result.Flagged
	case needsStep && len(steps) == 0 && o.capture.Run.Mode == result.Scripted:
		return 0, result.NoStep
	case event != "", needsStep && !slices.ContainsFunc(steps, func(step script.Step) bool { return o.outcomeOf(step, text) != script.Skipped }):
		return 0, result.NeverAsked
	}
	return 0, ""
}

// outcomeOf is how a step that asks for a text ended. For a subagent that was started, it is how its own such step did.
func (o *observer) outcomeOf(step script.Step, text declaration.Source) script.Outcome {
	for _, inner := range script.Asking(step.Steps, o.serverOf(text), text) {
		if end, ended := o.ends[inner.Label]; ended {
			return end.Outcome
		}
	}
	return o.ends[step.Label].Outcome
}

// isFiled reports whether a text is a skill's or a workspace's. An app may put those anywhere.
func isFiled(text declaration.Source) bool {
	_, field := text.Skill()
	return field != "" || text.Origin.Kind == declaration.FromWorkspace
}

func isDescription(text declaration.Source) bool {
	_, field := text.Skill()
	return field == declaration.SkillDescription
}
