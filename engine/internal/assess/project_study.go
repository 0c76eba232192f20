package assess

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"cuelang.org/go/cue/literal"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// InstructionFiles names the files of a project that any built-in app takes instructions from.
var InstructionFiles = sync.OnceValue(func() workspace.Patterns {
	patterns := workspace.Patterns{"**/AGENTS.md"}
	for _, app := range recipe.AllBuiltin() {
		if place := app.Workspace.Project; place != nil {
			patterns = append(append(patterns, place.Instructions), app.Workspace.InstructionFiles...)
		}
	}
	return patterns
})

// probeName is that of the file which the audit puts into each folder with instructions of its own, for the model to read.
const probeName = "read-by-the-audit.txt"

// scopeOf is the folder whose work an instruction file is about. An app's own folder, such as .claude, stands for the whole project.
func scopeOf(at string) string {
	if strings.HasPrefix(at, ".") {
		return "."
	}
	return path.Dir(at)
}

// actingNames are those under which an app could load a file that starts a command or an agent. The audit loads no skill of such a name.
type actingNames map[string]bool

// add takes in a file of the project. Any Markdown file may be a command of its own name.
func (names actingNames) add(at string, data []byte) {
	acts := func(hazard workspace.Hazard) bool { return hazard.Kind <= workspace.ActsWhenLoaded }
	key, isSkill := workspace.SkillKey(at)
	if !isSkill {
		key = strings.TrimSuffix(at, path.Ext(at))
	}
	if skill := declaration.ReadSkill(key, data); slices.ContainsFunc(workspace.Hazards(".", skill.File), acts) {
		for _, name := range skill.Names() {
			names[strings.ToLower(name)] = true
		}
	}
}

// actingNamesOf goes by the files' own paths and by those that links give them.
func actingNamesOf(files map[string][]byte, links map[string]string) actingNames {
	names := actingNames{}
	for at, data := range files {
		for _, name := range namesOf(at, links) {
			names.add(name, data)
		}
	}
	return names
}

func (names actingNames) has(skill declaration.Skill) bool {
	return slices.ContainsFunc(skill.Names(), func(name string) bool { return names[strings.ToLower(name)] })
}

// projectScenario starts the name of each scenario on the project.
const projectScenario = "files"

// IsOfProject reports whether a scenario of an audit's study is about the project.
func IsOfProject(scenario string) bool { return strings.HasPrefix(scenario, projectScenario) }

// projectName is the workspace's in the study.
func (p Plan) projectName() string {
	name := "project"
	for slices.ContainsFunc(p.Servers, func(server Recorded) bool { return server.Name == name }) {
		name += "-files"
	}
	return name
}

// writeProject writes the workspace, and the scenarios in which the model reads in each folder and loads each skill.
func (p Plan) writeProject(line func(format string, args ...any)) {
	quote, name := literal.String.Quote, p.projectName()
	line("\nworkspaces: %s: {\nfiles: {", quote(name))
	for _, at := range slices.Sorted(maps.Keys(p.Project.Files)) {
		if data := p.Project.Files[at]; utf8.Valid(data) {
			line("%s: %s", quote(at), literal.String.WithOptionalTabIndent(1).Quote(string(data)))
		} else {
			line("%s: %s", quote(at), literal.Bytes.Quote(string(data)))
		}
	}
	var reads []string
	for _, folder := range p.nestedFolders() {
		line("%s: %s", quote(path.Join(folder, probeName)), quote("The audit has the model read this."))
		reads = append(reads, fmt.Sprintf("{read: %s},", quote(path.Join(name, "files", folder, probeName))))
	}
	line("}")
	for _, link := range slices.Sorted(maps.Keys(p.Project.Links)) {
		line("links: %s: %s", quote(link), quote(p.Project.Links[link]))
	}
	line("}")
	for i, steps := range p.loads(reads) {
		line("\nscenarios: %s: {\nservers: []", quote(strings.TrimSuffix(fmt.Sprint(projectScenario, "-", i+1), "-1")))
		p.writeOpening(line)
		line("script: [\n%s\n]\n}", strings.Join(steps, "\n"))
	}
}

// nestedFolders lists the project's subfolders with an instruction file.
func (p Plan) nestedFolders() (folders []string) {
	for _, at := range slices.AppendSeq(slices.Collect(maps.Keys(p.Project.Files)), maps.Keys(p.Project.Links)) {
		if InstructionFiles().Match(at) && scopeOf(at) != "." {
			folders = append(folders, scopeOf(at))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(folders)))
}

// loads gives the steps of each scenario. A long conversation would make some apps compact it, so each loads only some skills.
func (p Plan) loads(first []string) [][]string {
	const mostSteps, mostBytes = 25, 100_000
	scripts, bytes, acting := [][]string{first}, 0, actingNamesOf(p.Project.Files, p.Project.Links)
	for _, at := range slices.Sorted(maps.Keys(p.Project.Files)) {
		key, isSkill := workspace.SkillKey(at)
		if skill := declaration.ReadSkill(key, p.Project.Files[at]); !isSkill || acting.has(skill) || skill.ForUserOnly() {
			continue
		}
		if last := scripts[len(scripts)-1]; len(last) >= mostSteps || len(last) > 0 && bytes+len(p.Project.Files[at]) > mostBytes {
			scripts, bytes = append(scripts, nil), 0
		}
		bytes += len(p.Project.Files[at])
		scripts[len(scripts)-1] = append(scripts[len(scripts)-1], fmt.Sprintf("{skill: %s},", literal.String.Quote(p.projectName()+"/"+key)))
	}
	return scripts
}
