package reports

import (
	"regexp"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/result"
)

func TestPageShowsAStudy(t *testing.T) {
	out := htmlOf(t, studyPage(""))
	mustHold(t, out, "One server, three apps.", "2,048 of 4,824, system", `width="42.45%"`, "tail: not seen", "<mark>"+word+"</mark>", "lost in alpha-app<",
		"control: 4 of 20 (95% interval 8% to 42%)", `x1="69.90%" x2="97.20%"`, "shop: tools/list", "exited with status 1",
		"alpha-app 1.2.3", "sha512-AbAb", "model-1", "namespaces", "2026-01-02", "The model was scripted", "proves nothing")
	if strings.Contains(out, "manifest.json") {
		t.Error("a page that is not published links to a site's files")
	}
}

func TestPublishedPageLinksToItsFiles(t *testing.T) {
	page := studyPage("")
	page.Reproduce = "dyetrace run ."
	mustHold(t, htmlOf(t, page), "<pre>dyetrace run .</pre>", `href="results.json"`, `href="manifest.json"`, `href="study/"`, `href="captures/"`)
	page.Files = []string{"study/a #1.cue"}
	mustHold(t, htmlOf(t, page), `href="study/a%20%231.cue"`)
}

func TestPageShowsAnAudit(t *testing.T) {
	out := htmlOf(t, auditPage(99, ""))
	mustHold(t, out, "Losses: 1.", "Shorten it.", "~1,234", "estimated tokens", `Looks up an order. <b class="tag">lost in alpha-app 1.2.3</b><del>Never refund twice.</del>`)
	if strings.Index(out, "<code>tools/tool99</code>") > strings.Index(out, "<code>tools/tool1</code>") {
		t.Error("the tool with a loss is not listed first")
	}
}

func TestPageIsRepeatableAndItsLinksLand(t *testing.T) {
	bare := studyPage("")
	bare.Evidence = nil
	for name, page := range map[string]*result.Page{"study": studyPage(hostile), "audit": lossyPage(900, 2, ""), "no evidence": bare, "no runs": {Results: &result.Results{}}} {
		out := htmlOf(t, page)
		if out != htmlOf(t, page) {
			t.Errorf("%s: two renderings differ", name)
		}
		ids := map[string]int{}
		for _, id := range regexp.MustCompile(` id="([^"]*)"`).FindAllStringSubmatch(out, -1) {
			ids[id[1]]++
		}
		for _, link := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(out, -1) {
			if ids[link[1]] != 1 {
				t.Errorf("%s: %d elements have the id %q", name, ids[link[1]], link[1])
			}
		}
	}
}

func TestPageStaysSmall(t *testing.T) {
	page := studyPage("")
	huge := evidenceOf("alpha", strings.Repeat("x", 1_000_000), 500_000, "")
	for i := range 5000 {
		huge.Strings[0].Seen.Ranges = append(huge.Strings[0].Seen.Ranges, [2]int{500_100 + 20*i, 500_110 + 20*i})
		huge.Timeline = append(huge.Timeline, result.Event{Seconds: float64(i), Lane: result.LaneMCP, Summary: "shop: ping"})
		page.Results.Runs = append(page.Results.Runs, huge.Run)
	}
	page.Evidence[0] = huge
	out := htmlOf(t, page)
	mustHold(t, out, "the evidence of 3 of 5,003 runs", "code points not shown")
	if len(out) > 150_000 {
		t.Errorf("the page has %d bytes", len(out))
	}
}
