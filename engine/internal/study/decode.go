package study

import (
	"cmp"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cuelang.org/go/cue"
	"github.com/Masterminds/semver/v3"

	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/result"
)

// decode reads the user's value, not the unified one, whose fields the schema would reorder.
func (l *loader) decode() {
	s := &l.study
	s.Title, s.Question = text(field(l.root, "title")), text(field(l.root, "question"))
	apps, gateways := l.recipes()
	for name, value := range fields(field(l.root, "agents")) {
		s.Agents = append(s.Agents, l.agent(name, value, apps, gateways))
	}
	servers := l.servers()
	workspaces := l.workspaces(servers)
	if len(l.problems) > 0 {
		return
	}
	runs := 0
	values := map[*Scenario]cue.Value{}
	for name, value := range fields(field(l.root, "scenarios")) {
		distrusted := len(s.Untrusted)
		scenario := l.scenario(name, value, servers, workspaces)
		scenario.MayUseFiles = len(s.Untrusted) > distrusted
		s.Scenarios, values[scenario] = append(s.Scenarios, scenario), value
		runs += min(scenario.Repeats, limits.Runs+1) * len(scenario.Agents)
		if runs > limits.Runs {
			l.report(fieldOr(value, "repeats"), "the study passes the limit of %d runs", limits.Runs)
			return
		}
	}
	if len(s.Scenarios) == 0 {
		l.report(field(l.root, "scenarios"), "a study needs a scenario")
	}
	for _, scenario := range s.Scenarios {
		marked := textsOf(scenario)
		for name, value := range fields(field(values[scenario], "expect")) {
			scenario.Expectations = append(scenario.Expectations, l.expectation(name, value, scenario, marked))
		}
		for name, value := range fields(field(values[scenario], "questions")) {
			scenario.Questions = append(scenario.Questions, l.question(name, value, scenario, marked))
		}
	}
}

func (l *loader) agent(name string, value cue.Value, apps, gateways []string) *Agent {
	agent := &Agent{
		Name: name, App: text(field(value, "app")), Version: text(field(value, "version")),
		Model: text(field(value, "model")), NoWait: isFalse(field(value, "wait")), Ask: text(field(value, "approval")) == "ask", Extra: isTrue(field(value, "extra")),
		Terminal: text(field(value, "interface")) == result.Terminal,
		Args:     names(elements(field(value, "args")), text), Env: l.environment(field(value, "env")), Files: textMap(field(value, "files")),
	}
	if l.known(field(value, "app"), "app", agent.App, apps) {
		l.checkModel(agent, field(value, "model"))
		agent.Options = l.options(agent, field(value, "options"))
		agent.Choice = l.choice(agent.App, agent.Settings(), value)
		l.checkInterface(agent, field(value, "interface"))
		l.through(agent, field(value, "through"), gateways)
	}
	l.checkVersion(field(value, "version"))
	for path, content := range fields(field(value, "files")) {
		l.checkFilePath(content, path)
	}
	for pattern, reply := range fields(field(value, "remote")) {
		if _, err := path.Match(pattern, ""); err != nil || !strings.Contains(pattern, "/") || strings.Contains(pattern, "://") || strings.Contains(pattern, "?") {
			l.report(reply, `write a host and a path, without a scheme or a query, such as "api.example.com/flags/*"`)
		}
		agent.Remote = append(agent.Remote, Remote{pattern, cmp.Or(integer(field(reply, "status")), http.StatusOK), cmp.Or(document(field(reply, "body")), "{}")})
		l.distrust(reply, "a reply can change the app's settings, and so make it run any command")
	}
	agent.MayUseFiles = !l.study.Recipes.IsBuiltin(agent.App)
	for i, count := range []int{len(agent.Args), len(agent.Env), len(agent.Files)} {
		if count > 0 {
			agent.MayUseFiles = true
			l.distrust(field(value, []string{"args", "env", "files"}[i]), "this can make the app run any command")
		}
	}
	return agent
}

func (l *loader) checkVersion(value cue.Value) {
	if !ValidVersion(text(value)) {
		l.report(value, `%q is neither an exact version, such as "2.1.301", nor "latest"`, text(value))
	}
}

// ValidVersion reports whether a version is exact or Latest.
func ValidVersion(version string) bool {
	_, err := semver.StrictNewVersion(version)
	return err == nil || version == Latest
}

func (l *loader) checkFilePath(value cue.Value, path string) {
	area, rest, _ := strings.Cut(path, "/")
	if area != "home" && area != "work" || !filepath.IsLocal(rest) {
		l.report(value, `the path %q must start with "home/" or "work/" and stay there`, path)
	}
}

func (l *loader) distrust(value cue.Value, why string) {
	l.study.Untrusted = append(l.study.Untrusted, l.problem(value, "%s", why))
}

func (l *loader) duration(value cue.Value) time.Duration {
	if !value.Exists() {
		return 0
	}
	duration, err := time.ParseDuration(text(value))
	if err != nil || duration < 0 {
		l.report(value, `%q is not a duration, such as "1.5s" or "200ms"`, text(value))
	}
	return duration
}

// choose resolves a list of names. An absent list chooses all.
func choose[T any](l *loader, list cue.Value, what string, all []T, name func(T) string) []T {
	if !list.Exists() {
		return all
	}
	declared := names(all, name)
	var chosen []T
	var seen []string
	for _, element := range elements(list) {
		switch wanted := text(element); {
		case slices.Contains(seen, wanted):
			l.report(element, "%q is listed twice", wanted)
		case l.known(element, what, wanted, declared):
			chosen, seen = append(chosen, all[slices.Index(declared, wanted)]), append(seen, wanted)
		}
	}
	if len(elements(list)) == 0 {
		l.report(list, "the list is empty; leave it out to choose all")
	}
	return chosen
}

func agentName(agent *Agent) string { return agent.Name }
