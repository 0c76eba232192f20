package reports

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/dyetrace/dyetrace/engine/result"
)

// mostCommentBytes leaves room for a closing note within GitHub's 65,536 characters.
const mostCommentBytes = 64000

// verdictSigns has none for a pass, since an expectation that holds may well describe a bug.
var verdictSigns = map[result.Verdict]string{result.Fail: "❌", result.Inconclusive: "⚠️", result.Skipped: "⏭️"}

// Markdown writes a pull request comment, worst news first. dir is the results folder, and drift may be nil.
func Markdown(w io.Writer, results *result.Results, dir string, drift []result.Change) error {
	var c comment
	c.head(verdictSigns[results.Overall()], results.Title, results.Question, summary(results))
	c.notes(caveats(results))
	c.contests(results)
	var settled []string
	for _, group := range worstFirst(groups(results)) {
		title := strings.TrimSpace(fmt.Sprintf("%s **%s** %s", verdictSigns[group.Verdict], group.Verdict, markdownText(group.Title()+" ("+strings.Join(group.Agents, ", ")+")")))
		lines := details(group.Expectation, dir)
		if !isSettled(group.Verdict) {
			c.add(title + codeBlock(lines))
			continue
		}
		for _, d := range lines {
			title += "; " + markdownText(d.Label+" "+d.Text)
		}
		settled = append(settled, title)
	}
	var causes, changes []string
	for _, f := range failures(results) {
		causes = append(causes, markdownText(f.String()))
	}
	c.list("Errors", causes)
	for _, change := range drift {
		changes = append(changes, markdownText(change.String()))
	}
	c.list("Drift", changes)
	for _, t := range results.Tallies() {
		c.add(AnswerMarkdown(t, mostColumns, nil))
	}
	all := matrices(results)
	if hasDifferences(all) {
		c.notes([]string{differencesLegend})
	}
	for _, m := range all {
		c.table(m.grid())
		var got []detail
		for _, r := range m.replies() {
			got = append(got, detail{Label: "got", Text: r.Who() + ": " + r.Text})
		}
		if len(got) > 0 {
			c.add("What the model got:" + codeBlock(got))
		}
	}
	c.list("Verdicts", settled)
	for _, p := range programs(results) {
		c.add("<details><summary>The program</summary>\n\n" + markdownText("For "+strings.Join(p.Agents, ", ")+":") + fenced(cleanSource(p.Text)) + "\n\n</details>")
	}
	return c.writeTo(w)
}

// AuditMarkdown is Markdown for an audit.
func AuditMarkdown(w io.Writer, audit *result.Audit) error {
	var c comment
	c.head(cmp.Or(verdictSigns[audit.Overall()], "✅"), auditTitle(audit), "", auditSummary(audit))
	if summary := outcomeSummary(audit); summary != "" {
		// A comment has little room, and the losses below need most of it.
		const mostLines = 100
		var lines []detail
		listed, more := first(outcomeLines(audit), mostLines)
		for _, line := range listed {
			lines = append(lines, detail{Label: fmt.Sprintf("%-6s", line.Working), Text: line.Sentence})
		}
		c.omitted += more
		c.addLines(markdownText(strings.TrimSpace(summary+" "+untriedNote(audit))), lines)
	}
	c.notes([]string{"Tokens (~) are o200k estimates. The apps ran offline, with their built-in defaults.", sdkNote(auditedSDKs(audit))})
	for _, table := range auditTables(audit) {
		c.table(table.grid())
	}
	if audit.Workspace != nil {
		c.notes([]string{filesNote})
	}
	c.list("Broken token budgets", markdownTexts(overspending(audit)))
	c.list("Errors", markdownTexts(auditErrors(audit)))
	c.list("Not audited", markdownTexts(leftOutFiles(audit)))
	if text := gateAdvice(audit); text != "" {
		c.add(markdownText(text))
	}
	for _, group := range lossGroups(audit, audit.Losses) {
		c.addLines("**"+group.Badge()+"** "+markdownText(group.Title()), group.details())
	}
	if fixes := newFixesView(audit); fixes != nil {
		c.add(markdownText(fixes.Summary))
		for _, group := range fixes.Groups {
			var lines []detail
			for _, edit := range group.Edits {
				lines = append(lines, detail{Label: "at", Text: edit.Path})
			}
			c.addLines("**"+group.Badge+"** "+markdownText(group.Title), lines)
		}
	}
	for _, finding := range advice(audit) {
		c.addLines(fmt.Sprintf("**%s** %s", markdownText(string(finding.Severity)), markdownText(finding.Rule+": "+finding.Summary)), findingDetails(finding))
	}
	return c.writeTo(w)
}

func markdownTexts(texts []string) (escaped []string) {
	for _, text := range texts {
		escaped = append(escaped, markdownText(text))
	}
	return escaped
}

// comment is Markdown that leaves out the blocks for which there is no room.
type comment struct {
	text    strings.Builder
	omitted int
	// reserved is room that is kept for a later block.
	reserved int
}

// room is how many bytes can still be added.
func (c *comment) room() int { return mostCommentBytes - c.reserved - c.text.Len() }

func (c *comment) add(block string) {
	if len(block) > c.room() {
		c.omitted++
		return
	}
	c.text.WriteString(block + "\n\n")
}

// addLines adds a title with a code block of as many lines as there is room for.
func (c *comment) addLines(title string, lines []detail) {
	room := c.room() - len(title)
	fitting := sort.Search(len(lines), func(n int) bool { return len(codeBlock(lines[:n+1])) > room })
	c.omitted += len(lines) - fitting
	c.add(title + codeBlock(lines[:fitting]))
}

func (c *comment) head(sign, title, question, summary string) {
	c.add("## " + strings.TrimSpace(sign+" "+markdownText(title)))
	if question != "" {
		c.add("> " + markdownText(question))
	}
	c.add("**" + markdownText(summary) + "**")
}

func (c *comment) table(g grid) {
	for _, band := range g.bands() {
		c.add(markdownTable(band))
	}
}

func (c *comment) notes(notes []string) {
	if len(notes) > 0 {
		c.add("<sub>" + strings.TrimSpace(strings.Join(markdownTexts(notes), " ")) + "</sub>")
	}
}

// list adds as many items as there is room for.
func (c *comment) list(heading string, items []string) {
	block := "### " + heading + "\n"
	for i, item := range items {
		if len(block)+len(item)+len("\n- ") > c.room() {
			c.omitted, items = c.omitted+len(items)-i, items[:i]
			break
		}
		block += "\n- " + item
	}
	if len(items) > 0 {
		c.add(block)
	}
}

func (c *comment) writeTo(w io.Writer) error {
	if c.omitted > 0 {
		fmt.Fprintf(&c.text, "_Left out to fit a comment: %s. The HTML report has room for more._\n", Count(c.omitted, "item"))
	}
	_, err := io.WriteString(w, strings.TrimRight(c.text.String(), "\n")+"\n")
	return err
}

var (
	// markup is what has a meaning within a line, and what starts a block at its beginning.
	markup = regexp.MustCompile("[\\\\`*_~\\[\\]<>|&$#]|^[-+=]")
	// numbered would start a list.
	numbered = regexp.MustCompile(`^(\d+)([.)])( |$)`)
	// linked is what GitHub links or replaces even when it is escaped: mentions, issues, addresses and emoji.
	linked    = regexp.MustCompile(`(?i)[@#:]|www|gh-`)
	backticks = regexp.MustCompile("`+")
)

// markdownText makes any text read as itself on one line of GitHub's Markdown.
func markdownText(text string) string {
	const longest, wordJoiner = 1000, "\u2060"
	text = strings.TrimSpace(Clean(shorten(text, longest)))
	// An invisible character breaks those up. Before a space there is no need for one.
	text = strings.ReplaceAll(linked.ReplaceAllString(text, "$0"+wordJoiner), wordJoiner+" ", " ")
	return numbered.ReplaceAllString(markup.ReplaceAllString(text, `\$0`), `$1\$2$3`)
}

func codeBlock(lines []detail) string {
	if len(lines) == 0 {
		return ""
	}
	return fenced(detailLines(lines))
}

// fenced is a code block that starts on a new line, and has a fence that its text cannot close.
func fenced(text string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	return "\n\n" + fence + "text\n" + text + "\n" + fence
}

func markdownTable(g grid) string {
	var rows [][]string
	for _, row := range slices.Concat([][][]string{g.header}, g.rows) {
		texts := make([]string, len(row))
		for i, cell := range row {
			lines := make([]string, len(cell))
			for j, line := range cell {
				lines[j] = markdownText(line)
			}
			texts[i] = strings.Join(lines, "<br>")
		}
		rows = append(rows, texts)
	}
	var text strings.Builder
	table := tablewriter.NewTable(&text, tablewriter.WithRenderer(renderer.NewMarkdown()),
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithHeaderAlignment(tw.AlignLeft), tablewriter.WithRowAlignment(tw.AlignLeft),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithEastAsian(tw.Off),
	)
	table.Header(rows[0])
	// Neither can fail on strings and a strings.Builder.
	_ = table.Bulk(rows[1:])
	_ = table.Render()
	return strings.TrimRight(text.String(), "\n")
}
