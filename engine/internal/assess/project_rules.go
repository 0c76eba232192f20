package assess

import "github.com/dyetrace/dyetrace/engine/result"

// The rules for a project's losses.
const (
	ruleFileUnread       = "no-instruction-file"
	ruleFileCut          = "instruction-file-cut"
	ruleSkillUnlisted    = "skill-unlisted"
	ruleSkillDescription = "skill-description-lost"
	ruleSkillBody        = "skill-body-lost"
)

var projectRules = []Rule{
	{ruleFileUnread, result.Loss, "Some apps get none of the project's instruction files.", "Link the file that each app reads to the main one.", nil},
	{ruleFileCut, result.Loss, "Some instruction files do not arrive whole.", "Keep them short, the main rule first.", nil},
	{ruleSkillUnlisted, result.Loss, "The model is not told of some skills.", "Put them where each app looks, in UTF-8 with valid front matter.", nil},
	{ruleSkillDescription, result.Loss, "Some skills are listed without their whole description.", "Keep the descriptions short, and the skills few.", nil},
	{ruleSkillBody, result.Loss, "Some skills do not arrive whole when the model loads them.", "Move details into further files.", nil},
	{
		"file-unread", result.Warning, "Some apps never read some of the instruction files.",
		"Keep what every app must know in one file, and make the others links to it.", nil,
	},
	{
		"nested-file-unread", result.Warning, "Some apps do not add a subfolder's instructions when the model reads a file there.",
		"Link it under each app's own name in that folder, and name it in the main file, so that any model knows to open it.", nil,
	},
	{
		"import-not-followed", result.Warning, "Some apps pass an import on as it is written, without the file that it names.",
		"Put what every app must know into the instruction file itself.", nil,
	},
	{
		"skill-elsewhere", result.Warning, "Some skills are in a folder in which apps do not look when they start.",
		"If they are for work on this project, link them from .agents/skills and .claude/skills.", nil,
	},
	{result.ProjectUntried, result.Info, "For some of the project's files there is no telling.", "", nil},
}

// projectChecks has the check of each of those rules that is no loss. It gives one app's evidence, or "".
var projectChecks = map[string]func(*projectVisit) string{
	"file-unread": (*projectVisit).unreadFiles, "nested-file-unread": (*projectVisit).unreadNested, "import-not-followed": (*projectVisit).unfollowedImports,
	"skill-elsewhere": (*projectVisit).strayedSkills, result.ProjectUntried: (*projectVisit).untried,
}

func (a *Assessment) ofProject(check func(*projectVisit) string, visits []*projectVisit) []string {
	var all evidence
	for _, v := range visits {
		all.add(a.Label(v.App, v.Version), check(v))
	}
	return all.lines(len(a.Agents))
}
