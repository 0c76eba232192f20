package stub

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// skillMethods are those that the extension for skills adds. A stub has them only if it has skills or declares it.
func (s *Stub) skillMethods() []string {
	if len(s.Declared.Skills) == 0 && !s.Declared.Greeting.Get("capabilities."+declaration.SkillsExtension).Exists() {
		return nil
	}
	return []string{declaration.SkillList.ListMethod(), declaration.GetSkill}
}

// isForSkill reports whether a request is one of the extension's, or reads a skill's file.
func (s *Stub) isForSkill(r *request) bool {
	_, _, isFile := s.Declared.SkillAt(r.params.Get("uri").Str)
	return slices.Contains(s.skillMethods(), r.method) || r.method == "resources/read" && isFile
}

func (s *Stub) answerSkill(r *request) (jsondoc.Doc, error) {
	uri, skills := r.params.Get("uri").Str, s.Declared.Skills
	switch r.method {
	case declaration.SkillList.ListMethod():
		return s.listSkills(r.params.Get("cursor").Str)
	case declaration.GetSkill:
		if at := slices.IndexFunc(skills, func(skill declaration.Skill) bool { return skill.URI() == uri }); at >= 0 {
			return jsondoc.Doc("").With("skill", skills[at].Listed()), nil
		}
		return "", fmt.Errorf("this server has no skill at %s", uri)
	}
	file, _, _ := s.Declared.SkillAt(uri)
	contents := map[string]any{"uri": uri, "mimeType": "text/markdown", "text": file.Header + file.Body}
	if file.Saved != nil {
		contents = map[string]any{"uri": uri, "blob": file.Saved}
	}
	return jsondoc.Of(map[string]any{"contents": []any{contents}}), nil
}

// listSkills returns a page. A cursor is the place of that page's first skill.
func (s *Stub) listSkills(cursor string) (jsondoc.Doc, error) {
	skills := s.Declared.Skills
	from, err := strconv.Atoi(cmp.Or(cursor, "0"))
	if err != nil || from < 0 || from > len(skills) {
		return "", fmt.Errorf("unknown cursor %q", cursor)
	}
	to := from + min(len(skills)-from, cmp.Or(s.Declared.PageSize, len(skills)))
	entries := []jsondoc.Doc{}
	for _, skill := range skills[from:to] {
		entries = append(entries, skill.Listed())
	}
	page := jsondoc.Doc("").With(string(declaration.SkillList), jsondoc.Of(entries))
	if to < len(skills) {
		page = page.With("nextCursor", jsondoc.Of(strconv.Itoa(to)))
	}
	return page, nil
}
