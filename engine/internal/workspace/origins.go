package workspace

import "github.com/dyetrace/dyetrace/engine/internal/server/declaration"

// Origins are all that a scenario's texts come from. No server has the name of a workspace.
type Origins struct {
	Servers    []*declaration.Server `json:"servers"`
	Workspaces []*Workspace          `json:"workspaces,omitempty"`
}

// Clone returns copies whose texts can be edited.
func (o Origins) Clone() (clone Origins) {
	for _, server := range o.Servers {
		clone.Servers = append(clone.Servers, server.Clone())
	}
	for _, w := range o.Workspaces {
		clone.Workspaces = append(clone.Workspaces, w.Clone())
	}
	return clone
}

// Holders lists the servers and then the workspaces.
func (o Origins) Holders() (all []declaration.Holder) {
	for _, server := range o.Servers {
		all = append(all, server)
	}
	for _, w := range o.Workspaces {
		all = append(all, w)
	}
	return all
}

// Texts lists every string.
func (o Origins) Texts() (all []declaration.Text) {
	for _, holder := range o.Holders() {
		all = append(all, declaration.TextsOf(holder)...)
	}
	return all
}

// Prose lists the strings that are written for a reader.
func (o Origins) Prose() (all []declaration.Text) {
	for _, holder := range o.Holders() {
		all = append(all, holder.Prose()...)
	}
	return all
}

// IsForeignEncoding reports whether a text is in a file that is not saved as UTF-8.
func (o Origins) IsForeignEncoding(text declaration.Source) bool {
	w := Named(o.Workspaces, text.Origin.Name)
	if w == nil {
		return false
	}
	key, field := text.Skill()
	if field == declaration.SkillDescription {
		text = w.Source("skills", key, declaration.SkillBody)
	}
	for source, file := range w.files {
		if file.Saved != nil && source.String() == text.String() {
			return true
		}
	}
	return false
}

// Skill is a skill with the server or the workspace that has it.
type Skill struct {
	declaration.Skill
	Origin declaration.Origin
}

// Ref is how a study names the skill: "origin/key".
func (s Skill) Ref() string { return s.Origin.Name + "/" + s.Key }

// Text is the place of the skill's description or body.
func (s Skill) Text(field string) declaration.Source { return s.Source(s.Origin, field) }

// Skills lists those of all servers and workspaces.
func (o Origins) Skills() (all []Skill) {
	add := func(origin declaration.Origin, skills declaration.Skills) {
		for _, skill := range skills {
			all = append(all, Skill{skill, origin})
		}
	}
	for _, server := range o.Servers {
		add(server.Origin(), server.Skills)
	}
	for _, w := range o.Workspaces {
		add(w.Origin(), w.Skills)
	}
	return all
}

// Skill finds one by its Ref.
func (o Origins) Skill(ref string) (Skill, bool) {
	for _, skill := range o.Skills() {
		if skill.Ref() == ref {
			return skill, true
		}
	}
	return Skill{}, false
}
