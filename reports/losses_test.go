package reports

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/result"
)

func terminalOf(audit *result.Audit) string {
	var out strings.Builder
	Screen{Writer: &out}.Audit(audit)
	return out.String()
}

func TestEveryFormatListsEveryLoss(t *testing.T) {
	page := lossyPage(60, 2, "")
	page.Audit.Fixes = nil
	markdown := asGitHub(t, rendered(t, func(w io.Writer) error { return AuditMarkdown(w, page.Audit) }))
	for _, out := range []string{terminalOf(page.Audit), markdown, strings.ReplaceAll(htmlOf(t, page), "<wbr>", "")} {
		mustHold(t, out, "59 texts, in 59 of 60 tools and 1 of 3 apps", "30 texts: cause 0", "29 texts: cause 1")
		for _, loss := range page.Audit.Losses {
			mustHold(t, out, loss.Path)
		}
	}
}

func TestEveryLossHasItsOwnPanelHoweverManyThereAre(t *testing.T) {
	const tools = 2500
	_, losses, _ := strings.Cut(htmlOf(t, lossyPage(tools, 1, "")), `<section id="losses">`)
	losses, _, _ = strings.Cut(losses, "</section>")
	panels := map[string]bool{}
	for _, link := range regexp.MustCompile(`href="#[^"]*"`).FindAllString(losses, -1) {
		panels[link] = true
	}
	if len(panels) != tools-1 {
		t.Errorf("%d panels for %d losses", len(panels), tools-1)
	}
}

func TestAcceptedLossesAreNoErrors(t *testing.T) {
	audit := lossyPage(3, 1, "").Audit
	audit.Losses[0].Accepted = true
	mustHold(t, terminalOf(audit), "Newly lost: 1 text,", "Known and accepted: 1 text.", "--update and commit baseline.json")
	if out := rendered(t, func(w io.Writer) error { return AuditGitHub(w, audit) }); strings.Contains(out, "tool2") || !strings.Contains(out, "tool3") {
		t.Errorf("want only tool3 in %s", out)
	}
}

func TestAnnotationsKeepWithinGitHubsLimits(t *testing.T) {
	out := rendered(t, func(w io.Writer) error { return AuditGitHub(w, lossyPage(1000, 12, "").Audit) })
	mustHold(t, out, "title=And 3 more errors::", "cause 11", "cause 0", "cause 1\n")
	if n := strings.Count(out, "::error "); n != 10 {
		t.Errorf("%d errors, want 10", n)
	}
	for line := range strings.Lines(out) {
		if message := strings.ReplaceAll(strings.SplitN(line, "::", 3)[2], "%0A", "\n"); len(message) > 4096 {
			t.Errorf("a message of %d bytes", len(message))
		}
	}
}
