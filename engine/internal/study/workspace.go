package study

import (
	"cmp"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// plainWord matches the names that can be a folder, a command's word and a part of a path in a study alike.
var plainWord = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$`)

const notPlainWord = `%s takes at most 100 letters, digits, "_", "." and "-", and starts with a letter or a digit`

// declaredWorkspace is a workspace with its digest, which many scenarios share.
type declaredWorkspace struct {
	*workspace.Workspace
	digest string
}

// workspaceReader reads one workspace.
type workspaceReader struct {
	*loader
	*workspace.Workspace
	// written has the value in which each file was written, by the path of its body.
	written map[string]cue.Value
}

func (l *loader) workspaces(servers []declaredServer) (all []declaredWorkspace) {
	serverNames := names(servers, func(s declaredServer) string { return s.Name })
	for name, value := range fields(field(l.root, "workspaces")) {
		if !plainWord.MatchString(name) {
			l.report(value, notPlainWord, "a workspace's name")
		} else if slices.Contains(serverNames, name) {
			l.report(value, "a server has this name too, so a path could mean either")
		}
		scope := workspace.Scope(cmp.Or(text(field(value, "scope")), string(workspace.Project)))
		r := workspaceReader{l, &workspace.Workspace{Name: name, Scope: scope}, map[string]cue.Value{}}
		r.readFiles(value)
		r.readHooks(field(value, "hooks"))
		r.readServers(field(value, "servers"), serverNames)
		r.checkSize(value)
		r.readLinks(field(value, "links"))
		for source, hazards := range r.Hazards {
			for _, hazard := range hazards {
				l.distrust(r.written[source.String()], hazard.String())
			}
		}
		all = append(all, declaredWorkspace{r.Workspace, digest(r.Workspace)})
	}
	return all
}

func (r workspaceReader) readFiles(value cue.Value) {
	if instructions := field(value, "instructions"); instructions.Exists() {
		r.Instructions, r.written[r.Source("instructions").String()] = new(declaration.ReadFile("", content(instructions))), instructions
	}
	r.Skills = r.skills(r.Origin(), value, r.written)
	for at, written := range fields(field(value, "files")) {
		r.checkPath(written, at)
		switch folder, isSkill := workspace.SkillKey(at); {
		case !isSkill:
			r.Files, r.written[r.Source("files", at).String()] = append(r.Files, declaration.ReadFile(at, content(written))), written
		case slices.ContainsFunc(r.Skills, func(skill declaration.Skill) bool { return skill.Key == folder }):
			r.report(written, "skills has this skill too")
		default:
			skill := declaration.ReadSkill(folder, content(written))
			r.Skills, r.written[skill.Source(r.Origin(), declaration.SkillBody).String()] = append(r.Skills, skill), written
		}
	}
}

// skills reads those of a workspace or a server. It notes in written where each of their files was.
func (l *loader) skills(origin declaration.Origin, owner cue.Value, written map[string]cue.Value) declaration.Skills {
	fillers := integer(field(owner, "fillerSkills"))
	if fillers > limits.WorkspaceFiles {
		l.report(field(owner, "fillerSkills"), "this passes the limit of %d files", limits.WorkspaceFiles)
		return nil
	}
	all := declaration.FillerSkills(fillers)
	for key, value := range fields(field(owner, "skills")) {
		if origin.Kind == declaration.FromWorkspace && strings.Contains(key, "/") {
			l.checkPath(value, key+"/"+declaration.SkillFile)
		} else if !plainWord.MatchString(key) {
			l.report(value, notPlainWord, "a skill's name")
		}
		skill := declaration.NewSkill(key, text(field(value, "description")), text(field(value, "body")), document(field(value, "frontmatter")))
		if whole := field(value, "text"); whole.Exists() {
			skill = declaration.ReadSkill(key, content(whole))
			if len(present(value, "description", "body", "frontmatter")) > 0 {
				l.report(whole, "text is the whole file, so it goes with no description, body or frontmatter")
			}
		}
		written[skill.Source(origin, declaration.SkillBody).String()] = blameIn(value)
		for at, file := range fields(field(value, "files")) {
			l.checkPath(file, at)
			skill.Files, written[skill.Source(origin, "files", at).String()] = append(skill.Files, declaration.ReadFile(at, content(file))), file
		}
		all = append(slices.DeleteFunc(all, func(filler declaration.Skill) bool { return filler.Key == key }), skill)
	}
	return all
}

// blameIn is the field of a skill that holds a hazard, or else the skill.
func blameIn(skill cue.Value) cue.Value {
	for _, name := range present(skill, "text", "body", "description") {
		if len(workspace.Hazards(".", declaration.ReadFile("", content(field(skill, name))))) > 0 {
			return field(skill, name)
		}
	}
	return fieldOr(skill, "frontmatter")
}

// content reads a string or bytes.
func content(value cue.Value) []byte {
	data, _ := value.Bytes() // the schema allows nothing else
	return data
}

// isWithin reports a path that would leave its folder.
func (l *loader) isWithin(value cue.Value, at string) bool {
	valid := fs.ValidPath(at) && at != "." && !strings.ContainsFunc(at, unicode.IsControl)
	if !valid {
		l.report(value, `the path %q must stay within its folder: write it like "docs/AGENTS.md", with no "..", "." or leading slash`, at)
	}
	return valid
}

func (l *loader) checkPath(value cue.Value, at string) {
	if l.isWithin(value, at) && !workspace.IsPlain(at) {
		l.distrust(value, "this is no Markdown or text file, so an app may take it for a config or a program")
	}
}

func (r workspaceReader) readHooks(hooks cue.Value) {
	for event, value := range fields(hooks) {
		if value.Kind() == cue.StringKind {
			r.Hooks = append(r.Hooks, workspace.Hook{Event: workspace.Event(event), Text: text(value)})
		}
		for i, element := range elements(value) {
			r.Hooks = append(r.Hooks, workspace.Hook{Event: workspace.Event(event), Index: strconv.Itoa(i), Text: text(element)})
		}
	}
	if len(r.Hooks) > limits.Hooks {
		r.report(hooks, "the workspace passes the limit of %d hooks", limits.Hooks)
	}
}

func (r workspaceReader) readServers(list cue.Value, declared []string) {
	if list.Exists() && r.Scope != workspace.Plugin {
		r.report(list, `only a workspace with scope: "plugin" brings servers`)
	} else if list.Exists() {
		r.Servers = choose(r.loader, list, "server", declared, func(name string) string { return name })
	}
}

// paths lists the exact paths of the workspace's files, sorted.
func (r workspaceReader) paths() []string {
	layout, _ := workspace.Places{}.Lay([]*workspace.Workspace{{Scope: workspace.Project, Skills: r.Skills, Files: r.Files}}) // a run reports a clash
	return names(slices.Sorted(maps.Keys(layout.Files)), func(at string) string { return strings.TrimPrefix(at, "work/") })
}

func (r workspaceReader) checkSize(value cue.Value) {
	count := len(r.Files)
	for _, skill := range r.Skills {
		count += 1 + len(skill.Files)
	}
	if count > limits.WorkspaceFiles {
		r.report(value, "the workspace passes the limit of %d files", limits.WorkspaceFiles)
	}
}

// readLinks takes only links that lead straight to one of the workspace's own files or folders.
func (r workspaceReader) readLinks(links cue.Value) {
	paths := r.paths()
	r.Links = textMap(links)
	for link, value := range fields(links) {
		holds := func(folder string) func(string) bool {
			return func(at string) bool { return strings.HasPrefix(at, folder+"/") }
		}
		switch target := text(value); {
		case !r.isWithin(value, link):
		case slices.Contains(paths, link) || slices.ContainsFunc(slices.AppendSeq(slices.Clone(paths), maps.Keys(r.Links)), holds(link)):
			r.report(value, "a file of the workspace is at this path or below it")
		case slices.Contains(paths, target):
			r.checkPath(value, link)
		case slices.ContainsFunc(paths, holds(target)):
			r.checkPath(value, link+"/file.md")
		default:
			r.report(value, "%q is none of the workspace's files or folders; write its path from the workspace's folder", target)
		}
	}
}
