package upgrade

import (
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// CorrectAudit gives a stated audit what the present rules make of the same observations: new fates, fields and kinds of loss.
func CorrectAudit(stated, again *result.Audit) {
	stated.Method = again.Method
	if stated.Losses == nil {
		stated.Losses = again.Losses
	}
	for i := range min(len(stated.Texts), len(again.Texts)) {
		stated.Texts[i].Unneeded = again.Texts[i].Unneeded
	}
	excused := []string{"parameter-lost", "transport-refused"}
	for i := range min(len(stated.Tools), len(again.Tools)) {
		tool, now := &stated.Tools[i], again.Tools[i]
		if tool.Schema != nil && now.Schema != nil {
			tool.Schema.Erased = now.Schema.Erased
		}
		if tool.Fate == result.ToolDropped && (now.Fate == result.ToolWithheld || now.Fate == result.ToolFlagged) {
			tool.Fate, excused = now.Fate, append(excused, "tool-dropped")
		}
	}
	for _, audit := range []*result.Audit{stated, again} {
		audit.Findings = append([]result.Finding{}, slices.DeleteFunc(audit.Findings, func(f result.Finding) bool { return slices.Contains(excused, f.Rule) })...)
	}
}
