package study

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// chooseOrigins is choose for a scenario's servers or workspaces, of which it may have none.
func chooseOrigins[T any](l *loader, list cue.Value, what string, all []T, name func(T) string) []T {
	if list.Exists() && len(elements(list)) == 0 {
		return nil
	}
	return choose(l, list, what, all, name)
}

// checkWorkspaces makes sure that a scenario's workspaces fit together, and that it has the servers of its plugins.
func (l *loader) checkWorkspaces(scenario *Scenario, value cue.Value) {
	at := fieldOr(value, "workspaces")
	var bundled []string
	for _, w := range scenario.Workspaces {
		for _, server := range w.Servers {
			if declaration.Named(scenario.Servers, server) == nil {
				l.report(fieldOr(value, "servers"), "the plugin %q brings the server %q, so the scenario needs that too", w.Name, server)
			} else if slices.Contains(bundled, server) {
				l.report(at, "two plugins bring the server %q", server)
			}
			bundled = append(bundled, server)
		}
	}
	anywhere := &workspace.Place{Instructions: "(instructions)", Skills: "(skills)"}
	if _, err := (workspace.Places{Project: anywhere, User: anywhere}).Lay(scenario.Workspaces); err != nil {
		l.report(at, "%v; list only the workspaces that the scenario needs", err)
	}
}

// guardMarked distrusts markers whose own words make a file more than text.
func (l *loader) guardMarked(declared, marked []*workspace.Workspace, markers cue.Value) {
	count := func(all []*workspace.Workspace) (n int) {
		for _, w := range all {
			for _, hazards := range w.Hazards {
				n += len(hazards)
			}
		}
		return n
	}
	if markers.Exists() && count(marked) > count(declared) {
		l.distrust(markers, "with these markers in it, a file asks for a command or imports another from outside the workspace")
	}
}

// checkSkillStep looks at a step in which the model loads a skill, or the user invokes one.
func (r *scriptReader) checkSkillStep(value cue.Value, step script.Step) {
	origins := r.scenario.Origins
	skill, found := origins.Skill(step.Object)
	if !found {
		r.loader.known(field(value, string(step.Verb)), "skill", step.Object, names(origins.Skills(), workspace.Skill.Ref))
		return
	}
	// A workspace's hazards have been reported with it.
	if hazards := workspace.Hazards(".", skill.File); skill.Origin.Kind == declaration.FromServer && len(hazards) > 0 {
		r.loader.distrust(value, "in this skill, "+hazards[0].String())
	}
	if step.Verb != script.Invoke {
		return
	}
	r.loader.checkTypable(r.scenario, value, step.Args)
	switch {
	case !plainWord.MatchString(skill.Name):
		r.loader.report(value, "%q cannot be typed as a command", skill.Name)
	case strings.ContainsRune(step.Args, 0):
		r.loader.report(field(value, "args"), "the arguments cannot hold a NUL")
	case strings.ContainsAny(step.Args, "@`!"):
		r.loader.distrust(field(value, "args"), "apps expand commands and file names in a skill's arguments")
	}
}
