package assess

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/result"
)

// projectSkill is a skill in one app.
type projectSkill struct {
	declaration.Skill
	description, body filedText
}

// listings are the ways in which a skill can be listed, best first.
var listings = []result.Listed{result.SkillDescribed, result.SkillCut, result.SkillNamed, result.SkillUnknown, result.SkillMissing, result.SkillUntried}

// readSkills keeps one skill of each name, since a project may have a copy for each app.
func (v *projectVisit) readSkills() {
	for _, skill := range v.Skills {
		follow := func(field, text string) filedText {
			t := v.follow(path.Join(skill.Key, declaration.SkillFile), skill.Source(v.Origin(), field), text)
			t.IsSkill = true
			return t
		}
		s := projectSkill{skill, follow(declaration.SkillDescription, skill.Description), follow(declaration.SkillBody, skill.File.Body)}
		if !skill.ForUserOnly() {
			s.body.Listed = v.Observed.Skills[v.Name+"/"+skill.Key].Listed
		}
		if s.body.Listed == result.SkillUnknown && s.body.Fate == result.Never {
			s.body.Fate = result.Unsent
		}
		if s.body.Listed == result.SkillCut && s.description.Fate == result.Altered {
			s.body.Listed = result.SkillDescribed
		}
		at := slices.IndexFunc(v.skills, func(other projectSkill) bool { return other.Name == s.Name })
		if at < 0 {
			v.skills = append(v.skills, s)
		} else if other := v.skills[at].body; cmp.Or(slices.Index(listings, s.body.Listed)-slices.Index(listings, other.Listed), other.Kept-s.body.Kept) < 0 {
			v.skills[at] = s
		}
	}
}

// isForApps reports whether a skill is in a folder such as .claude/skills, or linked from one. Any other may be there to be published.
func (p *Project) isForApps(skill declaration.Skill) bool {
	return slices.ContainsFunc(p.namesOf(path.Clean(skill.Key)), func(folder string) bool {
		parts := strings.Split(folder, "/")
		return len(parts) > 2 && strings.HasPrefix(parts[0], ".") && parts[1] == "skills"
	})
}

func (v *projectVisit) skillLosses() (all []result.AuditLoss) {
	own := v.Recipe.Workspace.Project
	for _, s := range v.skills {
		switch listed := s.body.Listed; {
		case listed == result.SkillMissing && own != nil && v.isForApps(s.Skill) && !v.lacks(path.Join(own.Skills, path.Base(s.Key))):
			l := s.description.lose(ruleSkillUnlisted, v.whyUnlisted(s))
			l.Kind, l.Sent, l.Kept, l.FirstLost = result.LostSkill, 0, 0, ""
			all = append(all, l)
			continue
		case listed == result.SkillCut:
			all = append(all, s.description.lose(ruleSkillDescription, s.description.cutCause("Shorten it to the lowest cut, and say first when to use the skill. Some apps cut more as their list grows.")))
		case listed == result.SkillNamed && s.description.saysSomething():
			all = append(all, s.description.lose(ruleSkillDescription, v.whyUndescribed(s)))
		}
		switch isListed := slices.Contains(listings[:3], s.body.Listed); {
		case s.body.Fate == result.Cut:
			all = append(all, s.body.lose(ruleSkillBody, s.body.cutCause("Shorten it to the lowest cut, and move details into further files that it names.")))
		case s.body.Fate == result.Never && isListed && s.body.saysSomething():
			all = append(all, s.body.lose(ruleSkillBody, cause{why: "nothing of it arrives when the model loads the skill", fix: "Shorten it if it is long, and rename it if the app has a skill of that name. `dyetrace show` has the app's reply."}))
		}
	}
	return all
}

// specName matches the names that the specification of skills allows.
var specName = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

// flaw names something about a SKILL.md that some apps stumble on. It is the zero cause if there is none.
func flaw(skill declaration.Skill) cause {
	const longestDescription = 1024
	switch _, invalid := skill.File.FrontMatter(); {
	case skill.File.Saved != nil:
		return cause{why: "it is not saved as UTF-8", fix: "Save it as UTF-8."}
	case strings.HasPrefix(skill.File.Header, "\ufeff"):
		return cause{why: "it starts with a byte order mark", fix: "Save it as UTF-8 without a byte order mark."}
	case invalid != nil:
		return cause{why: "its front matter is not valid YAML", fix: "Put the description in quotes if it holds a colon."}
	case strings.TrimSpace(skill.Description) == "":
		return cause{why: "its front matter has no description", fix: "Give it a name and a description."}
	case !specName.MatchString(skill.Name):
		return cause{why: "its name is not in lower case with hyphens", fix: "Name it after its folder, with only a to z, digits and hyphens."}
	case utf8.RuneCountInString(skill.Description) > longestDescription:
		return cause{why: "its description has more than 1,024 characters", fix: "Shorten the description."}
	}
	return cause{}
}

func (v *projectVisit) whyUnlisted(s projectSkill) cause {
	own, folder := v.Recipe.Workspace.Project.Skills, path.Dir(s.Key)
	readsFolder := slices.Contains(v.namesOf(folder), own) || slices.Contains(v.namesOf(s.Key), path.Join(own, path.Base(s.Key))) ||
		slices.ContainsFunc(v.Skills, func(other declaration.Skill) bool {
			// A skill of which there is a copy may be listed from the other folder.
			isSingle := !slices.ContainsFunc(v.Skills, func(copied declaration.Skill) bool { return copied.Name == other.Name && copied.Key != other.Key })
			return path.Dir(other.Key) == folder && isSingle && slices.Contains(listings[:3], v.Observed.Skills[v.Name+"/"+other.Key].Listed)
		})
	if readsFolder {
		return cmp.Or(flaw(s.Skill), cause{why: notKnown, fix: "Check its front matter, and whether the app has a skill of that name."})
	}
	fix := "Put the skill into " + own + " too, or link it from there."
	if !slices.ContainsFunc(v.Skills, func(other declaration.Skill) bool {
		return slices.ContainsFunc(v.namesOf(other.Key), func(name string) bool { return path.Dir(name) == own })
	}) {
		fix = "Give it " + own + ", as a link: " + linkCommand(folder, own)
	}
	if other := flaw(s.Skill); other.why != "" {
		return cause{why: other.why + ", or the app does not look in " + folder, fix: other.fix + " If it is still missing: " + fix}
	}
	return cause{why: "the app lists no skill from " + folder, fix: fix}
}

func (v *projectVisit) whyUndescribed(s projectSkill) cause {
	const few = 20
	counts := v.Observed.SkillCounts
	switch {
	case counts.Described+counts.Cut == 0 && (flaw(s.Skill).why == "" || counts.Named > 1):
		return cause{why: "the app lists the skills by their names alone", fix: "Give each a name that says what it is for, and say in the instruction file when to use it."}
	case flaw(s.Skill).why == "" && len(v.skills) > few:
		return cause{why: "the app describes only some of so many skills", fix: "Keep fewer skills, or shorter descriptions."}
	}
	return cmp.Or(flaw(s.Skill), cause{why: notKnown, fix: "See what the model got, with `dyetrace show`."})
}

// skillsWhere names the skills that pass a test.
func (v *projectVisit) skillsWhere(passes func(projectSkill) bool) string {
	var folders []string
	for _, s := range v.skills {
		if passes(s) {
			folders = append(folders, s.body.File)
		}
	}
	return some(folders, 4)
}

func (v *projectVisit) strayedSkills() string {
	return v.skillsWhere(func(s projectSkill) bool { return s.body.Listed == result.SkillMissing && !v.isForApps(s.Skill) })
}

// untried names what the audit cannot tell of in this app.
func (v *projectVisit) untried() string {
	isUnloaded := func(s projectSkill) bool { return v.runOf(s.body).Observed.Texts[s.body.Path].Unsent == result.NoStep }
	parts := [][2]string{
		{"whether it lists ", v.skillsWhere(func(s projectSkill) bool { return s.body.Listed == result.SkillUnknown })},
		{"the body, which could start a command or an agent, of ", v.skillsWhere(func(s projectSkill) bool { return isUnloaded(s) && !s.ForUserOnly() })},
		{"the body, which only the user can invoke, of ", v.skillsWhere(func(s projectSkill) bool { return isUnloaded(s) && s.ForUserOnly() })},
		{"the body, which dyetrace has no way to load here, of ", v.skillsWhere(func(s projectSkill) bool {
			return v.runOf(s.body).Observed.Texts[s.body.Path].Unsent == result.Unsupported
		})},
		{"the rules for some paths in ", pathsOf(slices.DeleteFunc(slices.Clone(v.files), func(f projectFile) bool { return f.role != forSomePaths || f.Kept > 0 }))},
		{"what a remote flag decides of ", pathsOf(slices.DeleteFunc(slices.Clone(v.files), func(f projectFile) bool { return v.Observed.Texts[f.Path].Unsent != result.Flagged }))},
	}
	var phrases []string
	for _, part := range parts {
		if part[1] != "" {
			phrases = append(phrases, part[0]+part[1])
		}
	}
	return strings.Join(phrases, "; ")
}
