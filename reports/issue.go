package reports

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// Issue writes Markdown for a client's tracker. generator is the version of this dyetrace.
func Issue(w io.Writer, issue *result.Issue, generator string) error {
	// The way to repeat it comes last, but has the first claim on the room.
	repeat := repeatSection(issue, generator)
	c := comment{reserved: len(repeat)}
	c.add("## " + markdownText(issue.Results.Title))
	if question := issue.Results.Question; question != "" {
		c.add("> " + markdownText(question))
	}
	for _, one := range issue.Cases {
		c.issueCase(one, issue.Titles[one.Run.App])
	}
	c.omitted += issue.Omitted
	c.list("Where the expectations hold", holdingElsewhere(issue))
	c.reserved = 0
	c.add(repeat)
	c.notes(caveats(issue.Results))
	return c.writeTo(w)
}

// clientLine is such as "Pydantic AI 1.0.0, released on 2025-09-05, with mcp 1.13.1 for MCP".
func clientLine(title string, run result.Facts) string {
	phrases := []string{cmp.Or(title, run.App) + " " + run.Version}
	add := func(lead, text string) {
		if text != "" {
			phrases = append(phrases, lead+text)
		}
	}
	add("released on ", run.Released)
	add("with ", packagesNote(run))
	add("on ", run.Runtime)
	add("in the ", run.Interface)
	add("with the option ", run.Options)
	add("through ", run.Through)
	return strings.Join(phrases, ", ")
}

func (c *comment) issueCase(one result.Case, title string) {
	run := one.Run
	c.add("### " + markdownText(fmt.Sprintf("%s %s, in the scenario %s", cmp.Or(title, run.App), run.Version, run.Scenario)))
	about := "Agent " + run.Agent + " is " + clientLine(title, run.Facts) + "."
	if run.Model != "" && run.Through == "" {
		about += " It asked for the model " + run.Model + "."
	}
	if one.Declared != run.Version {
		about += fmt.Sprintf(" The study gives its version as %s; write %s there to repeat this run.", one.Declared, run.Version)
	}
	c.add(markdownText(about))
	if run.Status == result.Error {
		c.add("The run was an error:" + fenced(Clean(shorten(run.Cause, 600))))
	} else if run.Observed != nil && run.Observed.Crash != nil {
		c.add(markdownText("The client crashed "+crashPhrase(run.Observed)+":") + fenced(CleanLines(abridge(run.Observed.Crash.Error, 600))))
	}
	for _, claim := range one.Claims {
		c.claim(claim)
	}
	hasMarks := false
	for _, step := range one.Steps {
		for _, pair := range step.Pairs {
			if pair.Sent == nil && pair.Got == nil {
				c.add(markdownText(stepHeading(step) + ". " + pairHeading(pair) + neitherSide))
			}
			if !pair.Differs() {
				continue
			}
			sender, receiver := sideNames(pair)
			sent, got := markedSides(pair)
			hasMarks = hasMarks || pair.Sent != nil && pair.Got != nil
			c.add(markdownText(stepHeading(step)+". "+pairHeading(pair)+":") + fenced(labelled(sender, sent)+"\n"+labelled(receiver, got)))
		}
	}
	if hasMarks {
		c.notes([]string{marksLegend})
	}
}

// labelled puts a text's lines to the right of a label.
func labelled(label, text string) string {
	const labelWidth = 17
	return fmt.Sprintf("%-*s", labelWidth, label) + strings.ReplaceAll(CleanLines(text), "\n", "\n"+strings.Repeat(" ", labelWidth))
}

func (c *comment) claim(claim result.Claim) {
	const longest = 400
	lead := map[result.Verdict]string{result.Fail: "Expected, and not so", result.Pass: "Observed"}[claim.Verdict]
	var lines []detail
	mismatches, _ := first(claim.Mismatches, 8)
	for _, m := range mismatches {
		lines = append(lines, detail{Label: "expected", Text: shorten(m.Path+": "+m.Want, longest)}, detail{Label: "got     ", Text: m.Path + ": " + briefValue(m.Got, longest)})
	}
	if claim.Verdict == result.Pass || lines == nil {
		lines = []detail{{Label: "want", Text: shorten(claim.Want, longest)}}
	}
	if claim.Valid > 1 {
		lines = append(lines, detail{Label: "held", Text: ratePhrase(claim.Rate)})
	}
	if claim.Reason != "" {
		lines = append(lines, detail{Label: "why", Text: shorten(claim.Reason, longest)})
	}
	c.add("**" + cmp.Or(lead, "Not settled") + ":** " + markdownText(claim.Name) + codeBlock(lines))
	if claim.Span != nil {
		c.add(markdownText(spanSentences(claim.Verdict, claim.Span)))
	}
}

func spanSentences(verdict result.Verdict, span *result.Span) string {
	same, other := "fails", "holds"
	if verdict == result.Pass {
		same, other = other, same
	}
	unknown := func(n int) string {
		if n == 0 {
			return ""
		}
		return " Nothing is known of the " + Count(n, "release") + " between them."
	}
	text := fmt.Sprintf("It already %s in %s, and the history shows no earlier release in which it %s.", same, span.First, other)
	if span.Before != "" {
		text = fmt.Sprintf("It first %s in %s, and still %s in %s.", same, span.First, other, span.Before) + unknown(span.UnknownBefore)
	}
	if span.After != "" {
		return text + fmt.Sprintf(" It last %s in %s, and %s in %s.", same, span.Last, other, span.After) + unknown(span.UnknownAfter)
	}
	return text + fmt.Sprintf(" It %s up to %s, where the history's evidence ends.", same, span.Last)
}

// holdingElsewhere names the agents without a case on which an expectation of a case holds.
func holdingElsewhere(issue *result.Issue) (items []string) {
	for _, e := range issue.Results.Expectations {
		isShown, isAbout := false, false
		for _, one := range issue.Cases {
			isShown = isShown || one.Run.Scenario == e.Scenario && one.Run.Agent == e.Agent
			isAbout = isAbout || one.Run.Scenario == e.Scenario
		}
		at := slices.IndexFunc(issue.Results.Runs, func(run result.Run) bool { return run.Agent == e.Agent && run.Scenario == e.Scenario })
		if e.Verdict == result.Pass && isAbout && !isShown && at >= 0 {
			items = append(items, markdownText(e.Name+": "+clientLine(issue.Titles[issue.Results.Runs[at].App], issue.Results.Runs[at].Facts)))
		}
	}
	return items
}

// repeatSection has the study's CUE files, as far as they fit into half of a comment, and names the other files.
func repeatSection(issue *result.Issue, generator string) string {
	var files string
	var attach []string
	for _, name := range slices.Sorted(maps.Keys(issue.Files)) {
		block := "\n\n" + markdownText("Save this as "+name+":") + fenced(cleanSource(issue.Files[name]))
		if strings.HasSuffix(name, ".cue") && len(files)+len(block) <= mostCommentBytes/2 {
			files += block
		} else {
			attach = append(attach, name)
		}
	}
	if attach != nil {
		files += "\n\n" + markdownText("The study also needs these files, which are not shown here: "+strings.Join(attach, ", ")+".")
	}
	lead := "Then run this. It installs the client by itself."
	if !slices.Contains(issue.Arguments, "--live") {
		lead += " It needs no API key."
	}
	return "### To repeat it" + files + "\n\n" + markdownText(lead) + fenced(Clean(Command(issue.Arguments...))) + "\n\n" + markdownText("This was written by dyetrace "+generator+".")
}
