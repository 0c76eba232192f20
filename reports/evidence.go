package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// Evidence writes a run's facts, both sides of the given steps, and its timeline.
func (s Screen) Evidence(e *result.Evidence, steps ...result.StepSides) {
	s.facts(e)
	s.sides(steps)
	s.line("")
	for _, event := range e.Timeline {
		lead, text := fmt.Sprintf("%7.3f s  %-5s      ", event.Seconds, event.Lane), event.Summary
		if event.Exchange > 0 {
			lead = fmt.Sprintf("%7.3f s  %-5s #%-3d ", event.Seconds, event.Lane, event.Exchange)
			text += ", " + thousands(event.Bytes) + " bytes"
		}
		if len(event.Markers) > 0 {
			text += "; holds " + strings.Join(event.Markers, ", ")
		}
		s.paragraph(faint, lead, text)
	}
	if e.Status != result.OK {
		for _, name := range slices.Sorted(maps.Keys(e.GatewayOutput)) {
			s.line("")
			s.paragraph(plainStyle, "", "The end of the output of "+name+":")
			for line := range strings.SplitSeq(strings.TrimSpace(e.GatewayOutput[name]), "\n") {
				s.paragraph(faint, "  | ", line)
			}
		}
	}
	if e.Status != result.OK && e.Output != "" {
		s.line("")
		if e.Interface == result.Terminal {
			s.line("The app's last screen:")
			s.terminalText(e.Output)
			return
		}
		s.line("The end of the app's output:")
		for line := range strings.SplitSeq(e.Output, "\n") {
			s.paragraph(faint, "  | ", line)
		}
	}
}

func (s Screen) facts(e *result.Evidence) {
	s.paragraph(bold, "", e.ID+": "+string(e.Status))
	if e.Cause != "" {
		s.paragraph(yellow, "", e.Cause)
	}
	s.paragraph(plainStyle, "", fmt.Sprintf("%s %s, model %s, %s, isolation %s, %.1f s", e.App, e.Version, e.Model, e.Mode, confinement(e.Facts), e.Seconds))
	s.paragraph(faint, "", e.Package+" "+e.Integrity)
	if e.Released != "" {
		s.paragraph(faint, "", "released on "+e.Released)
	}
	if note := packagesNote(e.Facts); note != "" {
		s.paragraph(faint, "", "with "+note)
	}
	if e.Runtime != "" {
		s.paragraph(faint, "", strings.TrimSpace("on "+e.Runtime+" "+e.RuntimeIntegrity))
	}
	for _, gateway := range e.Gateways {
		s.paragraph(faint, "", strings.TrimSpace("through "+gateway.Package+" "+gateway.Integrity))
	}
	if e.Interface == result.Terminal {
		s.paragraph(faint, "", "in its terminal interface, whose screens --screens prints")
	}
	if e.Source != nil {
		s.paragraph(faint, "", "driven by the program "+e.Source.Name+", which --program prints")
	}
}

// Traced writes what became of one string, with the places in the requests that show it.
func (s Screen) Traced(e *result.Evidence, t result.Traced) {
	s.facts(e)
	s.line("")
	if t.Marker != "" {
		s.paragraph(bold, "", fmt.Sprintf("Marker %s is the word %q, at code point %s of %s.", t.Marker, t.Word, thousands(t.At), t.Path))
	}
	s.paragraph(plainStyle, "", keptSentence(t.Seen))
	for _, line := range alterationLines(t) {
		s.paragraph(plainStyle, "  - ", line)
	}
	if t.Sighting == nil {
		s.paragraph(plainStyle, "", absenceSentence(e, t))
	} else {
		s.excerpt("First seen", t.Sighting)
	}
	if t.Cut != nil {
		s.excerpt("The first cut", t.Cut)
	}
	for _, side := range passageSides(t) {
		s.line("")
		s.paragraph(plainStyle, "", side.Label)
		if side.Text != "" {
			s.paragraph(faint, "  | ", side.Text)
		}
	}
	if sentence := shownSentence(e, t); sentence != "" {
		s.line("")
		s.paragraph(plainStyle, "", sentence)
	}
	if t.Screen != nil {
		s.Screens(*t.Screen)
	}
	if t.Marker == "" && t.Seen.Kept == 0 {
		s.paragraph(faint, "Its text: ", shorten(t.Text, auditPassageEnd))
		if isInDefinition(e, t.Path) {
			s.definition(e, e.ToolAt(t.Path))
		}
	}
}

// passageSides show a string as it went into the hop that lost it, and as it came out.
func passageSides(t result.Traced) []detail {
	if t.Passage == nil {
		return nil
	}
	hop := cmp.Or(gatewayAt(&t.Passage.Hop), "the app")
	side := func(lead string, seen result.Glimpse) detail {
		if seen.Where == "" {
			return detail{Label: fmt.Sprintf("%s %s, no message had it.", lead, hop)}
		}
		return detail{Label: fmt.Sprintf("%s %s, %s at %.3f s had %s of its %s:", lead, hop, seen.Where, seen.Seconds, thousands(seen.Kept), Count(t.Seen.Sent, "code point")), Text: seen.Text}
	}
	return []detail{side("Going into", t.Passage.In), side("Coming out of", t.Passage.Out)}
}

// Definition writes how the tool at a path, such as "shop/tools/lookup", was offered to the model.
func (s Screen) Definition(e *result.Evidence, tool string) {
	s.facts(e)
	s.definition(e, tool)
}

func (s Screen) definition(e *result.Evidence, tool string) {
	s.line("")
	offer := e.Definitions[tool]
	if offer == nil {
		s.paragraph(plainStyle, "", unofferedSentence(e, tool))
		return
	}
	s.paragraph(plainStyle, "", fmt.Sprintf("The tool as the model got it, in request %d at %s:", offer.Request, offer.Path))
	for line := range strings.SplitSeq(offer.Match, "\n") {
		for _, part := range wrap(Clean(line), width-4) {
			s.line("  | " + part)
		}
	}
	for _, reply := range repliesOf(e, tool) {
		s.line("")
		s.paragraph(plainStyle, "", "For step "+reply.Label+" the model got:")
		s.paragraph(faint, "  | ", reply.Text)
	}
}

// repliesOf has the start of what the model got for each of a tool's results, under its step.
func repliesOf(e *result.Evidence, tool string) (replies []detail) {
	for _, path := range slices.Sorted(maps.Keys(e.Observed.Results)) {
		if step := e.Observed.Results[path].Step; e.ToolAt(path) == tool && e.Observed.Replies[step] != nil {
			replies = append(replies, detail{Label: step, Text: cmp.Or(*e.Observed.Replies[step], "(no text)")})
		}
	}
	return replies
}

// isInDefinition tells a string of a tool's list entry from one of its results.
func isInDefinition(e *result.Evidence, path string) bool {
	tool := e.ToolAt(path)
	field, _, _ := strings.Cut(strings.TrimPrefix(path, tool+"/"), "/")
	return tool != "" && !slices.Contains([]string{"result", "error", "cases"}, field)
}

func unofferedSentence(e *result.Evidence, tool string) string {
	seen := e.Observed.Tools[strings.Replace(tool, "/tools/", "/", 1)]
	if gateway := gatewayAt(seen.LostAt); gateway != "" {
		return "The tool is not offered to the model. The first hop to lose it was the gateway " + gateway + "."
	}
	if name := seen.Name; name != nil {
		return fmt.Sprintf("The model is offered another tool under the name %s, which this one would have.", *name)
	}
	return fmt.Sprintf("The tool is offered in none of the run's %s.", Count(e.Observed.Turns, "main-loop request"))
}

func (s Screen) excerpt(what string, e *result.Excerpt) {
	s.line("")
	s.paragraph(plainStyle, "", fmt.Sprintf("%s, in request %d at %s:", what, e.Request, e.Path))
	const open, shut = ">>>", "<<<"
	for _, line := range wrap(Clean(e.Before+open+e.Match+shut+e.After), width-4) {
		s.line("  | " + strings.NewReplacer(open, s.paint(reverse, open), shut, s.paint(reverse, shut)).Replace(line))
	}
}

// alterationLines name the first characters that changed. They give code points, since some show nothing.
func alterationLines(t result.Traced) (lines []string) {
	const most = 20
	spell := func(text string) string {
		var points []string
		for _, r := range text {
			points = append(points, fmt.Sprintf("%U", r))
		}
		return fmt.Sprintf("%q (%s)", text, shorten(strings.Join(points, " "), 80))
	}
	shown, more := first(t.Alterations, most)
	for _, a := range shown {
		fate := "was taken out"
		if a.Seen != "" {
			fate = "became " + spell(a.Seen)
		}
		lines = append(lines, fmt.Sprintf("At %s, %s %s.", thousands(a.At), spell(a.Sent), fate))
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf("And %s.", Count(more, "more change")))
	}
	return lines
}

// absenceSentence says where a word was looked for, and where else it turned up.
func absenceSentence(e *result.Evidence, t result.Traced) string {
	sentence := fmt.Sprintf("It is in none of the run's %s.", Count(e.Observed.Turns, "main-loop request"))
	for _, event := range e.Timeline {
		for _, name := range event.Markers {
			if name == t.Marker && event.Lane != result.LaneGateway {
				sentence += fmt.Sprintf(" It is in exchange %d (%s), which is not the model's context.", event.Exchange, event.Summary)
			}
		}
	}
	if reply := e.Observed.Replies[orElse(t.Seen.Step, "")]; reply != nil {
		sentence += fmt.Sprintf(" For step %s the model got: %s", *t.Seen.Step, shorten(*reply, 300))
	}
	return sentence
}
