package reports

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const isOpen = `document.querySelector("dialog").open`

// mouse presses or releases the left button at the middle of an element or, for "", beside the dialog.
func (b browser) mouse(action input.DispatchMouseEventType, selector string) {
	b.Helper()
	at := []float64{3, 3}
	if selector != "" {
		at = b.middleOf(selector)
	}
	b.mouseAt(action, at, 1)
}

func (b browser) middleOf(selector string) []float64 {
	b.Helper()
	script := fmt.Sprintf(`(e => { e.scrollIntoView({block: "center"}); const r = e.getBoundingClientRect(); return [r.x + r.width/2, r.y + r.height/2] })(document.querySelector(%q))`, selector)
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]float64](script))
	if err != nil {
		b.Fatal(err)
	}
	return at
}

func (b browser) mouseAt(action input.DispatchMouseEventType, at []float64, clicks int64) {
	b.Helper()
	event := input.DispatchMouseEventParams{Type: action, X: at[0], Y: at[1], Button: input.MouseButtonLeft, ClickCount: clicks}
	if _, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, event); err != nil {
		b.Fatal(err)
	}
}

func (b browser) useMedium(medium string) {
	b.Helper()
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: medium}); err != nil {
		b.Fatal(err)
	}
}

func TestReadingAPageInChromium(t *testing.T) {
	const press, release = input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased
	ctx := startChromium(t)
	study, wide := htmlOf(t, studyPage("")), htmlOf(t, keepingPage("", 1, 2, 3, 4, 5, 6, 7, 8))

	t.Run("Back closes the evidence", func(t *testing.T) {
		b := browser{t, ctx}
		b.open(study, "", 1200)
		b.do(chromedp.Click(firstCell), chromedp.Click(chromedp.CSS("dialog .copy")))
		b.expect(`document.querySelector(".copied").value.endsWith("report.html#tour.alpha.1~head")`)
		b.expect(`history.back() ?? true`)
		b.expect(`!` + isOpen + ` && location.href.endsWith("report.html")`)
	})
	t.Run("an unknown id says so", func(t *testing.T) {
		b := browser{t, ctx}
		b.open(study, "#string-4", 1200)
		b.expect(`document.querySelector("[role=alert]").innerText.includes("nothing under the name #string-4")`)
	})
	t.Run("a double click and a drag leave it open, and a click beside it closes it", func(t *testing.T) {
		b := browser{t, ctx}
		b.open(study, "", 1600)
		cell := b.middleOf(string(firstCell))
		for clicks := range int64(2) {
			b.mouseAt(press, cell, clicks+1)
			b.mouseAt(release, cell, clicks+1)
		}
		b.mouse(press, "dialog mark")
		b.mouse(release, "")
		b.expect(isOpen)
		b.mouse(press, "")
		b.mouse(release, "")
		b.expect("!" + isOpen)
	})
	t.Run("row labels stay on top of a swiped table", func(t *testing.T) {
		b := browser{t, ctx}
		b.open(wide, "", 390)
		b.expect(`(label => {
			label.scrollIntoView({block: "center"});
			label.closest(".scroll").scrollLeft = 90;
			const r = label.getBoundingClientRect();
			return r.x > 0 && Array.from({length: r.width - 2}, (_, x) => document.elementFromPoint(r.x + x + 1, r.y + r.height/2)).every(e => label.contains(e));
		})(document.querySelector(".matrix tbody th"))`)
	})
	t.Run("all columns fit on A4", func(t *testing.T) {
		b := browser{t, ctx}
		b.open(wide, "", 718)
		b.useMedium("print")
		defer b.useMedium("screen")
		b.expect(`[...document.querySelectorAll("main table")].every(table => table.getBoundingClientRect().right <= 718)`)
	})
}

func TestAtlasInChromium(t *testing.T) {
	ctx, dir := startChromium(t), t.TempDir()
	for name, data := range atlasOf(t, 30, 25, "") {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for width, scheme := range map[int64]string{390: "dark", 391: "light", 1280: "light", 1281: "dark"} {
		t.Run(fmt.Sprint(width, " ", scheme), func(t *testing.T) {
			b := browser{t, ctx}
			b.prefer(scheme)
			for _, page := range []string{"changes.html", "clients/c0-app.html", "behaviours/shop.tour0.html", "index.html"} {
				b.do(chromedp.EmulateViewport(width, 800), chromedp.Navigate("file://"+filepath.Join(dir, page)))
				b.expect(fmt.Sprintf(`document.documentElement.scrollWidth <= %d`, width))
				b.expect(fmt.Sprintf(`parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 50 === %t`, scheme == "dark"))
			}
			// The header stays in view down a long table.
			b.expect(`(box => { box.scrollTop = 900; return box.scrollTop > 0 && box.querySelector("thead th").getBoundingClientRect().top >= box.getBoundingClientRect().top })(document.querySelector(".scroll"))`)
			b.do(chromedp.Focus(firstCell), chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.Enter), chromedp.WaitVisible(chromedp.CSS("dialog[open] mark")))
			b.expect(`location.href.endsWith("behaviours/shop.tour0.html#tour.c1.1~head")`)
		})
	}
}
