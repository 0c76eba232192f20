package assess

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue/literal"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/result"
)

// ThroughScenario repeats the audit's script with the gateways on the way.
const ThroughScenario = "through"

// GoesThrough reports whether a release is also run through the gateways. The first of them before the model has to serve it.
func (p Plan) GoesThrough(release Target) bool {
	first := slices.IndexFunc(p.Through, (*recipe.Recipe).ForModel)
	return len(p.Through) > 0 && (first < 0 || p.Through[first].Serves(release.Recipe))
}

// TransportFor is the one over which the gateways reach a server, or "" if its own will do.
func (p Plan) TransportFor(server Recorded) string {
	for _, gateway := range slices.Backward(p.Through) {
		if gateway.ForModel() {
			continue
		} else if !slices.ContainsFunc(gateway.Bridges, func(b recipe.Bridge) bool { return b.Server == cmp.Or(server.Transport, "stdio") }) {
			return gateway.Bridges[0].Server
		}
		break
	}
	return ""
}

// writeThrough writes the agents that have the gateways, and their scenario. All other scenarios are for the direct agents.
func (p Plan) writeThrough(line func(format string, args ...any)) {
	quote := literal.String.Quote
	var hops, direct, agents []string
	for _, gateway := range p.Through {
		hops = append(hops, fmt.Sprintf("{gateway: %s, version: %s}", quote(gateway.App), quote(gateway.Settings.Version)))
	}
	line("\n// The same again, with the gateways on the way.")
	for _, release := range p.Releases {
		direct = append(direct, quote(release.Agent()))
		if name := quote(release.Agent() + "-through"); p.GoesThrough(release) {
			agents = append(agents, name)
			line("agents: %s: {app: %s, version: %s, through: [%s]}", name, quote(release.App), quote(release.Version), strings.Join(hops, ", "))
		}
	}
	line("scenarios: [!=%s]: agents: *[%s] | [...string]", quote(ThroughScenario), strings.Join(direct, ", "))
	line("scenarios: %s: {\nagents: [%s]", ThroughScenario, strings.Join(agents, ", "))
	p.writeScript(line, nil)
	line("}")
}

// addThrough adds what the runs through the gateways lose, and the direct ones do not.
func (a *Assessment) addThrough(subject Subject, off []string) {
	if len(subject.Through) == 0 {
		return
	}
	direct := slices.Clone(a.Losses)
	subject.Runs, subject.Through, subject.Project = subject.Through, nil, nil
	losses := Assess(subject, off).Losses
	for _, run := range subject.Runs {
		agent := &a.Agents[slices.IndexFunc(a.Agents, func(agent result.AuditAgent) bool { return agent.App == run.App && agent.Version == run.Version })]
		agent.Through = &result.AuditThrough{Gateways: run.Through, Run: run.ID, Status: run.Status, Cause: run.Cause}
		if agent.Status != result.OK || run.Status != result.OK {
			continue
		}
		for _, l := range losses {
			if l.App != run.App || l.Version != run.Version || slices.ContainsFunc(direct, func(known result.AuditLoss) bool { return covers(known, l) }) {
				continue
			}
			agent.Through.Losses++
			if !slices.Contains(off, ruleOnTheWay) {
				a.Losses = append(a.Losses, onTheWay(l, run, a.Server))
			}
		}
	}
}

// covers reports whether a loss on a direct connection is at least as bad as one through the gateways.
func covers(direct, through result.AuditLoss) bool {
	switch {
	case direct.App != through.App || direct.Version != through.Version:
		return false
	case direct.Kind == result.LostTool || direct.Kind == result.LostServer:
		within := strings.TrimSuffix(direct.Path, result.ServerPath)
		return direct.Path == through.Path || direct.Kind == result.LostTool && direct.Tool == through.Tool || direct.Kind == result.LostServer && strings.HasPrefix(through.Path, within)
	}
	isText := func(l result.AuditLoss) bool { return l.Kind == result.LostText || l.Kind == result.CutText }
	return direct.Path == through.Path && (direct.Kind == through.Kind || isText(direct) && isText(through)) && direct.Kept <= through.Kept
}

// onTheWay gives a loss the hop that is at fault as its cause. server is "" if the paths start with their server's name.
func onTheWay(l result.AuditLoss, run Run, server string) result.AuditLoss {
	l.Rule, l.Run, l.Example = ruleOnTheWay, run.ID, nil
	l.By = hopOf(l, run.Observed, strings.TrimPrefix(server+"/", "/"))
	switch l.By {
	case result.AtApp:
		l.Cause = "the app does this only behind " + run.Through
	case result.AtUnknown:
		l.Cause = "it happens only behind " + run.Through + ", and there is no telling at which hop"
	default:
		l.Cause = "it is lost at " + l.By + ", and not on a direct connection"
		if l.Kind == result.ChangedSchema || l.Kind == result.LostArgument {
			l.Cause = "it happens only once " + l.By + " has changed the schema"
		}
	}
	l.Fix = "Tell your users to try another release of the gateway, or to connect directly."
	return l
}

// hopOf reads who is at fault from the observation. prefix makes the loss's paths those of the study.
func hopOf(l result.AuditLoss, seen *result.Observed, prefix string) string {
	path, tool := prefix+l.Path, seen.Tools[prefix+l.Tool]
	lostAt := cmp.Or(seen.Texts[path].LostAt, seen.Results[path].LostAt, seen.Media[path].LostAt, seen.Media[path+"/resource"].LostAt, seen.Texts[path+"/uri"].LostAt)
	switch {
	case l.Kind == result.LostServer:
		for _, ref := range slices.Sorted(maps.Keys(seen.Tools)) {
			if strings.HasPrefix(ref, strings.TrimSuffix(path, result.ServerPath)) {
				lostAt = cmp.Or(lostAt, seen.Tools[ref].LostAt)
			}
		}
	case l.Kind == result.LostTool:
		lostAt = tool.LostAt
	case (l.Kind == result.ChangedSchema || l.Kind == result.LostArgument) && tool.Schema != nil && len(tool.Schema.ChangedAt) == 0:
		return result.AtApp
	case (l.Kind == result.ChangedSchema || l.Kind == result.LostArgument) && tool.Schema != nil && len(tool.Schema.ChangedAt) == 1:
		return tool.Schema.ChangedAt[0]
	}
	return *cmp.Or(lostAt, new(result.AtUnknown))
}

// passedThrough names the apps that lose nothing more through the gateways.
func (a *auditor) passedThrough() []string {
	var all evidence
	for _, agent := range a.out.Agents {
		if through := agent.Through; through != nil && through.Status == result.OK && agent.Status == result.OK && through.Losses == 0 {
			all.add(a.out.Label(agent.App, agent.Version), "through "+through.Gateways)
		}
	}
	return all.lines(len(a.out.Agents))
}
