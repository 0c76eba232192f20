package assess

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/tokens"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Project is a real project's workspace, and the runs on it.
type Project struct {
	*workspace.Workspace
	LeftOut []result.LeftOutFile
	// Runs has those of each app, by its agent's name. The first reads in the subfolders.
	Runs map[string][]Run
}

// projectVisit is what became of the project in one app, all of whose runs were valid.
type projectVisit struct {
	*Project
	Run
	runs   []Run
	files  []projectFile
	skills []projectSkill
}

// filedText is one of the project's texts in one app.
type filedText struct {
	result.AuditFile
	text   string
	ranges [][2]int
}

// add enters the project into the audit. An app with a run that is not valid counts as one for which there is no telling.
func (p *Project) add(out *result.Audit, agents []Run, off []string) (visits []*projectVisit) {
	out.Workspace = &result.AuditWorkspace{Name: p.Name, LeftOut: p.LeftOut, Runs: []result.WorkspaceRun{}, Files: []result.AuditFile{}}
	for i, main := range agents {
		agent, runs := &out.Agents[i], p.Runs[main.Agent]
		if bad := slices.IndexFunc(runs, func(run Run) bool { return run.Status != result.OK }); bad >= 0 {
			if agent.Status == result.OK {
				agent.Run, agent.Status, agent.Cause, agent.Tokens = runs[bad].ID, runs[bad].Status, runs[bad].Cause, nil
			}
			continue
		}
		v := &projectVisit{Project: p, Run: runs[0], runs: runs}
		v.readFiles()
		v.readSkills()
		v.enter(out, off)
		if agent.Tokens != nil && agent.Run != v.ID {
			agent.Tokens.Upfront += v.Observed.Tokens.Upfront
		}
		visits = append(visits, v)
	}
	return visits
}

func (v *projectVisit) enter(out *result.Audit, off []string) {
	w := out.Workspace
	w.Runs = append(w.Runs, result.WorkspaceRun{App: v.App, Version: v.Version, Run: v.ID, Upfront: v.Observed.Tokens.Upfront})
	for _, file := range v.files {
		w.Files = append(w.Files, file.AuditFile)
	}
	for _, skill := range v.skills {
		w.Files = append(w.Files, skill.body.AuditFile)
	}
	for _, l := range slices.Concat(v.fileLosses(), v.skillLosses()) {
		if !slices.Contains(off, l.Rule) {
			out.Losses = append(out.Losses, l)
		}
	}
}

// follow finds the run that shows the most of a text.
func (v *projectVisit) follow(file string, source declaration.Source, text string) filedText {
	at := source.String()
	rank := func(run Run) int {
		if seen := run.Observed.Texts[at]; seen.Unsent != result.NoStep {
			return seen.Kept
		}
		return -1
	}
	run := slices.MaxFunc(v.runs, func(a, b Run) int { return rank(a) - rank(b) })
	seen := run.Observed.Texts[at]
	t := filedText{text: text, ranges: seen.Ranges, AuditFile: result.AuditFile{
		App: v.App, Version: v.Version, File: file, Path: at, Run: run.ID, Fate: cmp.Or(seen.AuditFate(), result.Unsent), Sent: seen.Sent, Kept: seen.Kept,
	}}
	runes := []rune(text)
	for _, kept := range seen.Ranges {
		t.Tokens += tokens.Count(string(runes[kept[0]:kept[1]]))
	}
	if t.Fate == result.Cut && t.firstLoss() < 0 {
		t.Fate = result.Altered
	}
	return t
}

func (v *projectVisit) runOf(text filedText) Run {
	return v.runs[slices.IndexFunc(v.runs, func(run Run) bool { return run.ID == text.Run })]
}

// forApps matches what apps take out or replace on purpose: comments, imports, the placeholders of a skill, and the words before its occasions.
var forApps = regexp.MustCompile(`(?s)<!--.*?-->|(?:^|\s)@\S+|\$ARGUMENTS\S*|\$\{\w+\}|\bUse (?:this skill )?when\b`)

// firstLoss is the first code point that should have arrived and did not, or -1.
// Too few letters between two such parts cannot be found, so they are not called lost.
func (t filedText) firstLoss() int {
	text := []rune(forApps.ReplaceAllStringFunc(t.text, func(part string) string { return strings.Repeat("\x00", utf8.RuneCountInString(part)) }))
	from := 0
	for _, kept := range append(slices.Clip(t.ranges), [2]int{len(text), len(text)}) {
		gap := string(text[from:kept[0]])
		for part := range strings.SplitSeq(gap, "\x00") {
			if strings.ContainsFunc(part, isWordy) && (part == gap || len(strings.TrimSpace(part)) >= align.Distinctive) {
				return from
			}
			from += utf8.RuneCountInString(part) + 1
		}
		from = kept[1]
	}
	return -1
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// saysSomething is false of a text that is blank, or holds only comments and imports.
func (t filedText) saysSomething() bool {
	return strings.ContainsFunc(forApps.ReplaceAllString(t.text, ""), isWordy)
}

// lose makes a loss of a text. Its kind follows from the text's fate.
func (t filedText) lose(rule string, why cause) result.AuditLoss {
	l := result.AuditLoss{App: t.App, Version: t.Version, Kind: result.LostText, Path: t.Path, Rule: rule, Cause: why.why, Fix: why.fix, Run: t.Run, Sent: t.Sent, Kept: t.Kept}
	if t.Fate == result.Cut {
		l.Kind, l.FirstLost = result.CutText, firstLost([]rune(t.text), [][2]int{{0, t.firstLoss()}})
	}
	return l
}

// cutCause is for a text of which a part arrives.
func (t filedText) cutCause(shorten string) cause {
	if len(t.ranges) == 1 && t.ranges[0][0] == 0 {
		return cause{why: "the app keeps only its start", fix: shorten}
	}
	return cause{why: "the app takes parts out of it", fix: "Shorten it, or reword the lost parts. The HTML report marks them."}
}

// lacks reports whether the audit has left out a path, or something on the way to it or within it.
func (p *Project) lacks(at string) bool {
	return slices.ContainsFunc(p.LeftOut, func(file result.LeftOutFile) bool {
		return strings.HasPrefix(at+"/", file.Path+"/") || strings.HasPrefix(file.Path, at+"/")
	})
}
