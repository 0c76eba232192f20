package reports

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/dyetrace/dyetrace/engine/result"
)

var (
	//go:embed page/*.html
	pageTemplates embed.FS
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"thousands":  thousands,
		"count":      Count,
		"lines":      strings.Lines,
		"segments":   func(path string) []string { return strings.SplitAfter(path, "/") },
		"keyScreens": keyScreens, "caption": screenCaption, "condensed": condensed, "shown": shownSentence,
		"join": strings.Join, "indented": indented, "largest": largestSentence, "answerChange": answerChange,
		"changeList":  func(root string, changes []changeView) changeList { return changeList{root, changes} },
		"printedNote": func() string { return printedNote }, "masks": holdsMask, "historyCommand": historyCommand,
		"samplingLimit": func() string { return samplingLimit },
		"filesNote":     func() string { return filesNote },
		"style":         func() template.CSS { return template.CSS(pageStyle) },
		"script":        func() template.JS { return template.JS(pageScript) },
		"policy":        contentPolicy,
	}).ParseFS(pageTemplates, "page/*.html"))
})

// HTML writes one self-contained page. The same Page gives the same bytes.
func HTML(w io.Writer, page *result.Page) error { return writePage(w, "page", newPageView(page, "")) }

// frame is what the head of any page needs.
type frame struct {
	Title, Question, Generator string
	// Root leads from a page of an atlas to its front page's folder.
	InAtlas bool
	Root    string
}

func writePage(w io.Writer, template string, view any) error {
	var out strings.Builder
	if err := pageTemplate().ExecuteTemplate(&out, template, view); err != nil {
		return err
	}
	_, err := io.WriteString(w, cleanMarkup(out.String()))
	return err
}

// contentPolicy lets the page use its own style and script, and load nothing.
func contentPolicy() string {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	return fmt.Sprintf("default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'", hash(pageStyle), hash(pageScript))
}

var commandStart = regexp.MustCompile(`(?m)^([\t\pZ]*)::`)

// cleanMarkup is Clean for a whole HTML or XML document. It keeps lines and tabs, and
// defuses workflow commands with character references, which read as they did before.
func cleanMarkup(document string) string {
	var out strings.Builder
	for _, r := range strings.ToValidUTF8(document, "\uFFFD") {
		if r != '\n' && r != '\t' && isInvisible(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return commandStart.ReplaceAllString(strings.ReplaceAll(out.String(), "##[", "##&#91;"), "$1&#58;:")
}

// percent is a position for an SVG attribute.
func percent(part, whole float64) string {
	if whole <= 0 {
		return "0%"
	}
	return fmt.Sprintf("%.2f%%", 100*min(max(part/whole, 0), 1))
}

// first is at most n items, and the number of those left out.
func first[T any](items []T, n int) (head []T, more int) {
	return items[:min(n, len(items))], max(0, len(items)-n)
}
