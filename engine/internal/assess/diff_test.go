package assess_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/assess"
	"github.com/dyetrace/dyetrace/engine/result"
)

// audited is a server with the tools a and b, in one release.
func audited(version string, tokens int, losses ...result.AuditLoss) *result.Audit {
	a := &result.Audit{Agents: []result.AuditAgent{{App: "app", Version: version, Run: version, Status: result.OK, Tokens: &result.Tokens{Found: tokens}}}}
	for _, tool := range []string{"a", "b"} {
		a.Tools = append(a.Tools, result.AuditTool{App: "app", Version: version, Tool: tool})
		a.Texts = append(a.Texts, result.AuditText{App: "app", Version: version, Path: "tools/" + tool + "/description"})
	}
	for _, l := range losses {
		l.App, l.Version, l.Cause = "app", version, "why"
		a.Losses = append(a.Losses, l)
	}
	return a
}

func dropped(tool string) result.AuditLoss {
	return result.AuditLoss{Kind: result.LostTool, Tool: tool, Path: "tools/" + tool}
}

func colliding(tool string) result.AuditLoss {
	l := dropped(tool)
	l.Collision = "name"
	return l
}

func cut(tool string, kept int) result.AuditLoss {
	return result.AuditLoss{Kind: result.CutText, Tool: tool, Path: "tools/" + tool + "/description", Sent: 100, Kept: kept}
}

func TestDiffSaysTheWorstFirstAndClaimsNoUnseenCure(t *testing.T) {
	crashed := audited("1.0", 0)
	crashed.Agents[0].Status, crashed.Agents[0].Cause, crashed.Agents[0].Tokens = result.Error, "it crashed", nil
	for name, c := range map[string]struct {
		before, after *result.Audit
		want          []string
	}{
		"nothing changes": {audited("1.0", 10, cut("a", 50)), audited("1.0", 10, cut("a", 50)), nil},
		"the app's release": {audited("1.0", 10, cut("a", 50)), audited("1.1", 30, dropped("b")), []string{
			"now loses tools/b: why", "tokens with all tools found ~10 ~30 (+20)", "regains tools/a/description", "version 1.0 1.1",
		}},
		"a deeper cut": {audited("1.0", 30, cut("a", 50)), audited("1.0", 10, cut("a", 40), cut("b", 90)), []string{
			"now loses 10 characters of tools/b/description: why", "characters lost of tools/a/description 50 60", "tokens with all tools found ~30 ~10 (-20)",
		}},
		"a dropped tool regains no text": {audited("1.0", 10, cut("a", 50)), audited("1.0", 10, dropped("a")), []string{"now loses tools/a: why"}},
		"a removed tool is not regained": {audited("1.0", 10, dropped("c")), audited("1.0", 10), []string{"no longer loses tools/c, which is no longer there"}},
		"a collision's other tool":       {audited("1.0", 10, colliding("a")), audited("1.0", 10, colliding("b")), nil},
		"a lost server regains no tool":  {audited("1.0", 10, dropped("a")), audited("1.0", 10, result.AuditLoss{Kind: result.LostServer, Path: "server"}), []string{"now loses server: why"}},
		"an error regains nothing":       {audited("1.0", 10, cut("a", 50)), crashed, []string{"no telling in the second audit: it crashed"}},
	} {
		var got []string
		for _, change := range assess.Diff(c.before, c.after) {
			got = append(got, strings.TrimSpace(change.Subject+" "+change.Before+" "+change.After))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, c.want)
		}
	}
}
