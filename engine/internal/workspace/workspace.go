// Package workspace holds the files and hooks that an app finds beside its servers, and says where each app gets them.
package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
)

// Scope says whose a workspace is.
type Scope string

// The scopes.
const (
	Project Scope = "project"
	User    Scope = "user"
	Plugin  Scope = "plugin"
)

// Workspace is a complete description of one.
type Workspace struct {
	Name  string `json:"name"`
	Scope Scope  `json:"scope"`
	// Instructions is nil if there are none. Its Path is for each app's recipe to say.
	Instructions *declaration.File  `json:"instructions,omitempty"`
	Skills       declaration.Skills `json:"skills,omitempty"`
	// Files and Links have exact paths within the scope's folder. A link's target is such a path too.
	Files []declaration.File `json:"files,omitempty"`
	Links map[string]string  `json:"links,omitempty"`
	Hooks []Hook             `json:"hooks,omitempty"`
	// Servers names those that a plugin brings.
	Servers []string `json:"servers,omitempty"`
}

// Event is when a hook runs.
type Event string

// The events.
const (
	AtStart   Event = "start"
	AtPrompt  Event = "prompt"
	AfterTool Event = "tool"
)

// Hook is a command that prints a text.
type Hook struct {
	Event Event `json:"event"`
	// Index is its place in the event's list, and "" if the event has one text.
	Index string `json:"index,omitempty"`
	Text  string `json:"text"`
}

// Origin is the workspace as the origin of its texts.
func (w *Workspace) Origin() declaration.Origin {
	return declaration.Origin{Kind: declaration.FromWorkspace, Name: w.Name}
}

// Source is the place at a path within the workspace.
func (w *Workspace) Source(path ...string) declaration.Source {
	return declaration.Source{Origin: w.Origin(), Path: path}
}

// SourceOf is the place of a hook's text.
func (w *Workspace) SourceOf(hook Hook) declaration.Source {
	if hook.Index == "" {
		return w.Source("hooks", string(hook.Event))
	}
	return w.Source("hooks", string(hook.Event), hook.Index)
}

// EventOf is the event of the hook that prints a text, or "" for any other text.
func EventOf(text declaration.Source) Event {
	if text.Origin.Kind != declaration.FromWorkspace || text.Path[0] != "hooks" {
		return ""
	}
	return Event(text.Path[1])
}

// MapTexts implements declaration.Holder.
func (w *Workspace) MapTexts(edit declaration.Edit) {
	if w.Instructions != nil {
		w.Instructions.MapBody(w.Source("instructions"), edit)
	}
	for i := range w.Files {
		w.Files[i].MapBody(w.Source("files", w.Files[i].Path), edit)
	}
	w.Skills.MapTexts(w.Origin(), edit)
	for i, hook := range w.Hooks {
		if edited := edit(w.SourceOf(hook), hook.Text); edited != hook.Text {
			w.Hooks[i].Text = edited
		}
	}
}

// Blanks implements declaration.Holder.
func (w *Workspace) Blanks() []declaration.Blank {
	if w.Instructions != nil {
		return nil
	}
	return []declaration.Blank{{Source: w.Source("instructions"), Create: func() { w.Instructions = &declaration.File{} }}}
}

// Prose lists the texts that are not blank, without those of generated skills.
func (w *Workspace) Prose() []declaration.Text {
	named := *w
	named.Skills = w.Skills.Named()
	return slices.DeleteFunc(declaration.TextsOf(&named), func(text declaration.Text) bool { return strings.TrimSpace(text.Value) == "" })
}

// Readable lists the files that a script can have the model read.
func (w *Workspace) Readable() []declaration.Text {
	return slices.DeleteFunc(declaration.TextsOf(w), func(text declaration.Text) bool {
		_, field := text.Source.Skill()
		return field != "files" && text.Source.Path[0] != "files"
	})
}

// Clone returns a copy whose texts can be edited.
func (w *Workspace) Clone() *Workspace {
	clone := *w
	clone.Skills, clone.Files, clone.Hooks = w.Skills.Clone(), slices.Clone(w.Files), slices.Clone(w.Hooks)
	if w.Instructions != nil {
		clone.Instructions = new(*w.Instructions)
	}
	return &clone
}

// SkillKey is the key of the skill whose SKILL.md is at an exact path. It has a slash, which tells it from a skill's name.
func SkillKey(at string) (key string, isSkill bool) {
	if key = path.Dir(at); !strings.Contains(key, "/") {
		key = "./" + key
	}
	return key, path.Base(at) == declaration.SkillFile
}

// Named returns the workspace of that name, or nil.
func Named(all []*Workspace, name string) *Workspace {
	if at := slices.IndexFunc(all, func(w *Workspace) bool { return w.Name == name }); at >= 0 {
		return all[at]
	}
	return nil
}
