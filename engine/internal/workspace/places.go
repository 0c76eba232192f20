package workspace

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
)

// Places say where one app looks for a workspace's parts. schema/recipe.cue explains every field.
type Places struct {
	Project *Place `json:"project,omitempty"`
	User    *Place `json:"user,omitempty"`
	Plugin  *Place `json:"plugin,omitempty"`
	// Hooks has, for each event that the app knows, the form of what a hook prints.
	Hooks map[Event]string `json:"hooks,omitempty"`
	Flags []Flag           `json:"flags,omitempty"`
}

// Place is where the parts of one scope go. A part with no path has no place.
type Place struct {
	Folder       string `json:"folder,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	Skills       string `json:"skills,omitempty"`
	// Lacks names what the app's plugins cannot bring: "hooks" or "servers".
	Lacks []string `json:"lacks,omitempty"`
}

// Flag is a remote flag that is off unless the app's maker turns it on. It decides on the files of one name, or else on skills over MCP.
type Flag struct {
	Name string `json:"name"`
	File string `json:"file,omitempty"`
}

// of is the place of a workspace's scope, with its Folder from the run's own. That is "" for a plugin in an app that has none.
func (p Places) of(w *Workspace) Place {
	var place Place
	if declared := map[Scope]*Place{Project: p.Project, User: p.User, Plugin: p.Plugin}[w.Scope]; declared != nil {
		place = *declared
	}
	place.Folder = map[Scope]string{Project: "work", User: "home", Plugin: strings.ReplaceAll(place.Folder, "$NAME", w.Name)}[w.Scope]
	return place
}

// Folder is where a workspace's exact paths start, or "" if the app has no place for it.
func (p Places) Folder(w *Workspace) string { return p.of(w).Folder }

// Path is the file that holds one of a workspace's texts, from the run's folder. It is "" if the app has no place for it, and for a hook.
func (p Places) Path(w *Workspace, text declaration.Source) string {
	place := p.of(w)
	within := func(parts ...string) string {
		if slices.Contains(parts, "") {
			return ""
		}
		return path.Join(parts...)
	}
	key, field := text.Skill()
	folder := within(place.Folder, place.Skills, key)
	if strings.Contains(key, "/") {
		folder = within(place.Folder, key)
	}
	switch {
	case field == "files":
		return within(folder, text.Last())
	case field != "":
		return within(folder, declaration.SkillFile)
	case text.Path[0] == "files":
		return within(place.Folder, text.Last())
	case text.Path[0] == "instructions":
		return within(place.Folder, place.Instructions)
	}
	return ""
}

// Runs reports whether the app can be given a workspace's hooks for an event.
func (p Places) Runs(w *Workspace, event Event) bool {
	return p.Hooks[event] != "" && p.Folder(w) != "" && !slices.Contains(p.of(w).Lacks, "hooks")
}

// Serves reports whether the app can be given the servers of a plugin.
func (p Places) Serves(w *Workspace) bool {
	return p.Folder(w) != "" && !slices.Contains(p.of(w).Lacks, "servers")
}

// FlagFor names the remote flag that decides whether the app takes a text, or is "".
func (p Places) FlagFor(text declaration.Source) string {
	_, field := text.Skill()
	for _, flag := range p.Flags {
		overMCP := flag.File == "" && field != "" && text.Origin.Kind == declaration.FromServer
		if overMCP || text.Origin.Kind == declaration.FromWorkspace && text.Path[0] == "files" && path.Base(text.Last()) == flag.File {
			return flag.Name
		}
	}
	return ""
}

// Layout is the files and links of some workspaces, by their paths from the run's folder. A link's target is relative to it.
type Layout struct{ Files, Links map[string]string }

// Lay gives each file its path. It fails if two parts would have the same one.
func (p Places) Lay(all []*Workspace) (layout Layout, err error) {
	layout = Layout{map[string]string{}, map[string]string{}}
	owners := map[string]string{}
	put := func(into map[string]string, at string, owner declaration.Source, content string) {
		if other := owners[at]; other != "" {
			err = fmt.Errorf("%s and %s would be the same file", other, owner)
		} else if at != "" {
			owners[at], into[at] = owner.String(), content
		}
	}
	for _, w := range all {
		for source, file := range w.files {
			put(layout.Files, p.Path(w, source), source, string(file.Bytes()))
		}
		for link, target := range w.Links {
			relative, _ := filepath.Rel(path.Dir(link), target) // both are local
			if p.Folder(w) != "" {
				put(layout.Links, path.Join(p.Folder(w), link), w.Source("links", link), relative)
			}
		}
	}
	return layout, err
}

// files yields each file, with the source of its body.
func (w *Workspace) files(yield func(declaration.Source, declaration.File) bool) {
	more := w.Instructions == nil || yield(w.Source("instructions"), *w.Instructions)
	for _, file := range w.Files {
		more = more && yield(w.Source("files", file.Path), file)
	}
	for _, skill := range w.Skills {
		more = more && yield(skill.Source(w.Origin(), declaration.SkillBody), skill.File)
		for _, file := range skill.Files {
			more = more && yield(skill.Source(w.Origin(), "files", file.Path), file)
		}
	}
}
