package study

import (
	"fmt"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
)

// Rehearsal is the scenario with a script that stands for a live run: its own or, if that has no step of the model's, a call of the first tool before it.
// If it has a hint, the script goes on to look wherever that could be. probes are the labels of those further steps.
func (s *Scenario) Rehearsal(agent *Agent) (_ *Scenario, probes []string) {
	rehearsed, servers := *s, s.ServersFor(agent)
	rehearsed.Script = slices.Clone(s.Script)
	if !slices.ContainsFunc(script.Singly(s.Script), script.Step.GetsReply) {
		rehearsed.Script = slices.Concat(callOfFirstTool(servers), s.Script)
	}
	if s.Hint == "" {
		return &rehearsed, nil
	}
	if len(s.Script) > 0 {
		rehearsed.Script[len(rehearsed.Script)-1].Interrupt = false // it would end the turn
	}
	probe := func(verb script.Verb, object string) {
		probes = append(probes, fmt.Sprint("looking for the hint ", len(probes)+1))
		rehearsed.Script = append(rehearsed.Script, script.Step{Verb: verb, Label: probes[len(probes)-1], Object: object})
	}
	in := s.Markers[slices.Index(names(s.Markers, markerName), s.Hint)].In
	for _, server := range servers {
		if len(server.Items[declaration.Tools]) > 0 {
			probe(script.Find, server.Name+"/*")
		}
	}
	for _, skill := range s.Skills() {
		if skill.Text(declaration.SkillDescription).Matches(in) || skill.Text(declaration.SkillBody).Matches(in) {
			probe(script.Skill, skill.Ref())
		}
	}
	return &rehearsed, probes
}

func callOfFirstTool(servers []*declaration.Server) []script.Step {
	for _, server := range servers {
		for _, tool := range server.Items[declaration.Tools] {
			if !tool.Filler {
				return []script.Step{{Verb: script.Call, Label: "a first call", Object: server.Name + "/" + tool.Key}}
			}
		}
	}
	return nil
}
