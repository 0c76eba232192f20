package reports

import (
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/dyetrace/dyetrace/engine/result"
)

// asGitHub renders GitHub's dialect, and lets raw HTML through.
func asGitHub(t *testing.T, markdown string) string {
	t.Helper()
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	return rendered(t, func(w io.Writer) error { return renderer.Convert([]byte(markdown), w) })
}

func TestHostileTextLeavesMarkdownsStructureAlone(t *testing.T) {
	render := func(extra string) string {
		drift := []result.Change{{Subject: extra + "kept", Before: "2,048", After: "4,096"}}
		return asGitHub(t, rendered(t, func(w io.Writer) error { return Markdown(w, studyPage(extra).Results, "results", drift) }))
	}
	plain, attacked := render(""), render(hostile)
	mustHold(t, plain, "<table>", "2,048 of 4,824, system", "<li>kept 2,048 -&gt; 4,096</li>", "my,study.cue:18", "18 of 20")
	tags := regexp.MustCompile(`<[^>]*>`)
	if want, got := tags.FindAllString(plain, -1), tags.FindAllString(attacked, -1); !slices.Equal(want, got) {
		t.Errorf("the tags are\n%s\nwant\n%s", got, want)
	}
	prose := regexp.MustCompile(`(?s)<pre>.*?</pre>`).ReplaceAllString(attacked, "")
	if found := regexp.MustCompile(`@\w|#\d`).FindString(prose); found != "" {
		t.Errorf("GitHub would link %q", found)
	}
}

func TestMarkdownTextReadsAsItself(t *testing.T) {
	for _, text := range []string{"# a", "- a", "+ a", "1. a", "2) a", "---", "> a", "a_b_ *c* ~~d~~ `e` $f$", `\<b>&amp;`, "![a](b)", "a@example.com", "https://example.com", ":tada:", "[x] a"} {
		got := strings.ReplaceAll(html.UnescapeString(asGitHub(t, markdownText(text))), "\u2060", "")
		if got != "<p>"+text+"</p>\n" {
			t.Errorf("%q renders as %q", text, got)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	results := studyPage("").Results
	var drift []result.Change
	for i := range 3000 {
		failed := results.Expectations[1]
		failed.Name = fmt.Sprint("claim ", i, strings.Repeat("|", i))
		results.Expectations, drift = append(results.Expectations, failed), append(drift, result.Change{Subject: failed.Name})
	}
	out := rendered(t, func(w io.Writer) error { return Markdown(w, results, "results", drift) })
	mustHold(t, out, "3001 failed", "claim 0", "Left out to fit a comment")
	if len(out) > 65536 || strings.Count(out, "```")%2 != 0 {
		t.Errorf("%d bytes, with %d fences", len(out), strings.Count(out, "```"))
	}
}
