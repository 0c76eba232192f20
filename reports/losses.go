package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/result"
)

// lossGroup is the losses that have one cause.
type lossGroup struct {
	Rule, Cause, Fix string
	// Accepted says that the baseline has them all.
	Accepted bool
	losses   []result.AuditLoss
	Sections []lossSection
}

// lossSection is what the same apps lose.
type lossSection struct {
	Apps    string
	Entries []lossEntry
}

// lossEntry is one path. Evidence says where it is cut, or what else shows the loss, and may be "".
type lossEntry struct {
	Path, Evidence string
	// losses has one for each app.
	losses []result.AuditLoss
}

// Title reads like "parameter-lost: 15 texts: it is on a branch".
func (g lossGroup) Title() string { return g.Rule + ": " + countLosses(g.losses) + ": " + g.Cause }

// Badge is the word that the group is listed under.
func (g lossGroup) Badge() string {
	if g.Accepted {
		return "known"
	}
	return string(result.Loss)
}

// details are the group's paths and its fix, a line each.
func (g lossGroup) details() (lines []detail) {
	for _, section := range g.Sections {
		lines = append(lines, detail{Label: "in", Text: section.Apps})
		for _, entry := range section.Entries {
			lines = append(lines, detail{Label: "lost", Text: strings.TrimSpace(entry.Path + " " + entry.Evidence)})
		}
	}
	return slices.Concat(lines, []detail{{Label: "fix", Text: g.Fix}}, g.Examples())
}

// Examples are the fix as code, if its cause has any.
func (g lossGroup) Examples() []detail {
	example := g.losses[0].Example
	if example == nil {
		return nil
	}
	return []detail{{Label: "Pydantic", Text: example.Pydantic}, {Label: "zod", Text: example.Zod}}
}

// groupBy parts items by a key, in the order in which the keys first come.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		at, known := index[key(item)]
		if !known {
			at, groups = len(groups), append(groups, nil)
			index[key(item)] = at
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

// lossGroups groups some of an audit's losses by cause: new ones first, and the worst kinds first.
func lossGroups(audit *result.Audit, losses []result.AuditLoss) (groups []lossGroup) {
	rank := func(l result.AuditLoss) int {
		if l.Accepted {
			return len(result.LossKinds()) + slices.Index(result.LossKinds(), l.Kind)
		}
		return slices.Index(result.LossKinds(), l.Kind)
	}
	losses = slices.SortedStableFunc(slices.Values(losses), func(a, b result.AuditLoss) int { return cmp.Compare(rank(a), rank(b)) })
	for _, same := range groupBy(losses, func(l result.AuditLoss) string { return fmt.Sprint(l.Accepted, l.Rule, l.Cause, l.Fix) }) {
		group := lossGroup{Rule: same[0].Rule, Cause: same[0].Cause, Fix: same[0].Fix, Accepted: same[0].Accepted, losses: same}
		var entries []lossEntry
		for _, ofPath := range groupBy(same, func(l result.AuditLoss) [2]string { return [2]string{l.Path, proofOf(l)} }) {
			entries = append(entries, lossEntry{ofPath[0].Path, proofOf(ofPath[0]), ofPath})
		}
		apps := func(entry lossEntry) string { return appsOf(audit, entry.losses) }
		for _, ofApps := range groupBy(entries, apps) {
			group.Sections = append(group.Sections, lossSection{apps(ofApps[0]), ofApps})
		}
		groups = append(groups, group)
	}
	return groups
}

func appsOf(audit *result.Audit, losses []result.AuditLoss) string {
	var labels []string
	for _, l := range losses {
		labels = appendNew(labels, audit.Label(l.App, l.Version))
	}
	return strings.Join(labels, ", ")
}

func proofOf(l result.AuditLoss) string {
	const longestCall = 300
	phrases := []string{l.Detail}
	if l.Kind == result.CutText {
		phrases = append(phrases, fmt.Sprintf("keeps %s of %s; first lost: %q", thousands(l.Kept), thousands(l.Sent), l.FirstLost))
	}
	// A stored audit has the call indented.
	switch call := shorten(gjson.GetBytes(l.Call, "@ugly").Raw, longestCall); l.Effect {
	case result.Narrowed:
		phrases = append(phrases, "the server accepts "+call+", and the declaration does not")
	case result.Misleading:
		phrases = append(phrases, "the declaration allows "+call+", and the server's schema does not")
	}
	if l.Limit > 0 {
		phrases = append(phrases, fmt.Sprintf("it loses %s characters, and the baseline accepts %s", thousands(l.Sent-l.Kept), thousands(l.Limit)))
	}
	return strings.Join(slices.DeleteFunc(phrases, func(phrase string) bool { return phrase == "" }), "; ")
}

// nounOf is what a loss is counted as.
func nounOf(l result.AuditLoss) string {
	switch {
	case l.OfResult:
		return "result"
	case l.Kind == result.LostServer || l.Kind == result.RefusedRequest && l.Tool == "":
		return "server"
	case l.Kind == result.LostSkill:
		return "skill"
	case l.Kind == result.ChangedSchema || l.Kind == result.LostArgument:
		return "argument"
	case l.Kind == result.LostText || l.Kind == result.CutText:
		return "text"
	}
	return "tool"
}

// countLosses reads like "1 tool and 15 texts". What several apps lose counts once.
func countLosses(losses []result.AuditLoss) string {
	counts := map[string]int{}
	thing := func(l result.AuditLoss) [2]string {
		if noun := nounOf(l); noun == "tool" || noun == "result" {
			return [2]string{noun, l.Tool}
		}
		return [2]string{nounOf(l), l.Path}
	}
	for _, same := range groupBy(losses, thing) {
		counts[nounOf(same[0])]++
	}
	var phrases []string
	for _, noun := range []string{"server", "tool", "skill", "argument", "result", "text"} {
		if counts[noun] > 0 {
			phrases = append(phrases, Count(counts[noun], noun))
		}
	}
	return english.WordSeries(phrases, "and")
}

// extent reads like "15 texts, in 9 of 24 tools and 2 of 6 apps".
func extent(audit *result.Audit, losses []result.AuditLoss) string {
	tools := len(groupBy(slices.DeleteFunc(slices.Clone(losses), func(l result.AuditLoss) bool { return l.Tool == "" }), func(l result.AuditLoss) string { return l.Tool }))
	apps := fmt.Sprintf("%d of %s", len(groupBy(losses, func(l result.AuditLoss) [2]string { return [2]string{l.App, l.Version} })), Count(len(audit.Agents), "app"))
	if tools == 0 {
		return countLosses(losses) + ", in " + apps
	}
	return fmt.Sprintf("%s, in %s of %s and %s", countLosses(losses), thousands(tools), Count(audit.ToolCount, "tool"), apps)
}

// auditSummary is an audit's headline.
func auditSummary(audit *result.Audit) string {
	counts := map[result.Severity]int{}
	for _, finding := range audit.Findings {
		counts[finding.Severity]++
	}
	sentences := lossSentences(audit)
	if audit.Losses == nil {
		// An audit of method 1 can lack its losses, and then has only the rules that spoke.
		sentences = []string{fmt.Sprintf("Losses: %d.", counts[result.Loss])}
	}
	if audit.Gate != nil && len(audit.Gate.Overspent) > 0 {
		sentences = append(sentences, fmt.Sprintf("Broken token budgets: %d.", len(audit.Gate.Overspent)))
	}
	if untold := len(audit.Untold()); untold > 0 {
		sentences = append(sentences, fmt.Sprintf("No telling for %d of %s.", untold, Count(len(audit.Agents), "app")))
	}
	if len(audit.Skipped) > 0 {
		sentences = append(sentences, "Skipped: "+Count(len(audit.Skipped), "server")+".")
	}
	return strings.Join(append(sentences, fmt.Sprintf("Warnings: %d. Hints: %d.", counts[result.Warning], counts[result.Hint])), " ")
}

func lossSentences(audit *result.Audit) (sentences []string) {
	accepted := slices.DeleteFunc(slices.Clone(audit.Losses), func(l result.AuditLoss) bool { return !l.Accepted })
	fresh := slices.DeleteFunc(slices.Clone(audit.Losses), func(l result.AuditLoss) bool { return l.Accepted })
	fares := func(working ...result.Working) bool {
		return slices.ContainsFunc(audit.Outcomes, func(o result.ToolOutcome) bool { return slices.Contains(working, o.Working) })
	}
	isPartial := len(audit.Untold())+len(audit.Skipped) > 0 || fares(result.ToolIsUntold) || audit.Workspace != nil && len(audit.Workspace.LeftOut) > 0 ||
		slices.ContainsFunc(audit.Findings, func(finding result.Finding) bool { return finding.Rule == result.ProjectUntried })
	switch {
	case len(fresh) > 0 && audit.Gate != nil:
		sentences = []string{"Newly lost: " + extent(audit, fresh) + "."}
	case len(fresh) > 0:
		sentences = []string{"Lost: " + extent(audit, fresh) + "."}
	case isPartial && audit.Gate != nil:
		sentences = []string{"No new loss was seen."}
	case isPartial:
		sentences = []string{"No loss was seen."}
	case len(accepted) > 0:
		sentences = []string{"No new loss."}
	case fares(result.ToolIsBroken, result.WorksWithLess) || missesFiles(audit):
		sentences = []string{"No loss fails the audit."}
	default:
		sentences = []string{"Nothing is lost."}
	}
	if len(accepted) > 0 {
		sentences = append(sentences, "Known and accepted: "+countLosses(accepted)+".")
	}
	return sentences
}

// missesFiles reports whether some app lacks a file or a skill, although that is no loss.
func missesFiles(audit *result.Audit) bool {
	return slices.ContainsFunc(cmp.Or(audit.Workspace, &result.AuditWorkspace{}).Files, func(file result.AuditFile) bool {
		return file.Fate == result.Never || file.Fate == result.Cut || file.Listed != "" && file.Listed != result.SkillDescribed
	}) || slices.ContainsFunc(audit.Texts, func(text result.AuditText) bool {
		return strings.HasPrefix(ownPath(audit, text.Path), "skills/") && text.Kept < text.Sent
	})
}

// advice is the findings that the list of losses does not stand for.
func advice(audit *result.Audit) []result.Finding {
	return slices.DeleteFunc(slices.Clone(audit.Findings), func(finding result.Finding) bool { return finding.Severity == result.Loss && audit.Losses != nil })
}

// auditErrors says for which apps and servers there is no telling.
func auditErrors(audit *result.Audit) (lines []string) {
	for _, agent := range audit.Untold() {
		lines = append(lines, agent.App+" "+agent.Version+": "+agent.Cause)
	}
	for _, server := range audit.Skipped {
		lines = append(lines, "the server "+server.Name+" is left out: "+server.Cause)
	}
	return lines
}

func leftOutFiles(audit *result.Audit) (lines []string) {
	for _, file := range cmp.Or(audit.Workspace, &result.AuditWorkspace{}).LeftOut {
		lines = append(lines, file.Path+" is left out, since "+file.Why)
	}
	return lines
}

// overspending has a line for each broken budget.
func overspending(audit *result.Audit) (lines []string) {
	for _, o := range cmp.Or(audit.Gate, &result.Gate{}).Overspent {
		lines = append(lines, fmt.Sprintf("%s: the %s budget is %s tokens, and the cost is ~%s", audit.Label(o.App, o.Version), o.Budget, thousands(o.Limit), thousands(o.Tokens)))
	}
	return lines
}

// gateAdvice says what --update would do, or is "".
func gateAdvice(audit *result.Audit) string {
	switch gate := audit.Gate; {
	case gate != nil && audit.Overall() == result.Fail:
		return "To accept this, pass --update and commit " + gate.Baseline + "."
	case gate != nil && gate.Stale > 0:
		return fmt.Sprintf("Accepted losses that no longer happen: %s. Pass --update to take them out of %s.", thousands(gate.Stale), gate.Baseline)
	case gate != nil && gate.Unsized > 0:
		return fmt.Sprintf("Accepted cuts that can grow unnoticed: %s. Pass --update to give them limits in %s.", thousands(gate.Unsized), gate.Baseline)
	}
	return ""
}
