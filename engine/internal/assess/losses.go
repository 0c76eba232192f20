package assess

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/result"
)

// loss is a loss as it is reported, and as an edit would have to cure it.
type loss struct {
	result.AuditLoss
	problem Problem
	// brief says in a few words what it means for its tool, and breaks that the model cannot use the tool at all.
	brief  string
	breaks bool
}

// lose makes a loss. tool is empty for one that is no tool's, and path has no prefix.
func (v *visit) lose(kind result.LossKind, rule string, tool declaration.Item, path string, why cause) loss {
	detail := ""
	if why.why == notKnown && invalidity(tool) != "" {
		why, detail = invalidSchema, invalidity(tool)
	}
	l := loss{
		AuditLoss: result.AuditLoss{App: v.App, Version: v.Version, Kind: kind, Path: v.prefix + path, Rule: rule, Cause: why.why, Fix: why.fix, Example: examples[why.fix], Detail: detail},
		problem:   Problem{Run: v.release(), Server: v.server.Name, Tool: tool, What: string(kind), Remedy: why.remedy},
	}
	if tool.Entry != "" {
		l.Tool = v.prefix + tool.Key
	}
	return l
}

// losses lists all that the app loses of the server.
func (v *visit) losses() (all []loss) {
	var noTool declaration.Item
	switch {
	case v.Failure == result.NoLegacySSE && v.server.Transport == "sse":
		return []loss{v.lose(result.LostServer, ruleTransport, noTool, result.ServerPath, onlyHTTP)}
	case v.refused:
		return []loss{v.lose(result.LostServer, ruleRefused, noTool, result.ServerPath, gaveUp(v.traffic().Methods))}
	case v.Status != result.OK:
		return v.crashLosses()
	}
	all = slices.Concat(v.refusals, v.crashLosses(), v.resultLosses())
	byTool := map[string][]appText{}
	for _, text := range v.reachable() {
		if text.of.rule != "" && text.of.tool == "" && text.isLost() {
			all = append(all, v.loseText(text, noTool, textCause(text)))
		} else if text.of.rule != "" {
			byTool[text.of.tool] = append(byTool[text.of.tool], text)
		}
	}
	drops := newDropCauses(v)
	for i, tool := range v.tools {
		loseTool := func(rule string, why cause) {
			l := v.lose(result.LostTool, rule, tool.item, "tools/"+tool.item.Key, why)
			l.Collision, l.brief, l.breaks = drops.collision(tool.item), "it never reaches the model: "+l.Cause, true
			all = append(all, l)
		}
		switch {
		case tool.Fate == result.ToolDropped:
			loseTool(ruleDropped, drops.of(i))
		case tool.Fate == result.ToolMerged:
			loseTool(ruleMerged, sharedName)
		case !tool.item.ForAppOnly():
			all = append(all, v.definitionLosses(tool, byTool[tool.item.Key])...)
		}
	}
	return all
}

func (v *visit) loseText(text appText, tool declaration.Item, why cause) loss {
	kind := result.LostText
	if text.Fate == result.Cut {
		kind = result.CutText
	}
	l := v.lose(kind, text.of.rule, tool, text.of.Source.Local(), why)
	l.Sent, l.Kept, l.FirstLost = text.Sent, text.Kept, text.FirstLost
	l.problem.What += " " + text.of.Value
	l.brief = "its description"
	if text.of.rule == ruleParameter {
		l.problem.Field, l.brief = text.of.Source.Field()[1:], "the description of "+argumentName(text.of.schema, text.of.Source.Field()[1:])
	}
	l.brief += map[result.LossKind]string{result.LostText: " is lost", result.CutText: " is cut"}[kind]
	return l
}

// definitionLosses lists the descriptions and arguments that are lost of a tool that arrives.
func (v *visit) definitionLosses(tool appTool, texts []appText) (all []loss) {
	causes := newSchemaCauses(tool, texts, v.Recipe.Quirks)
	for _, text := range texts {
		switch {
		case !text.isLost():
		case text.of.rule == ruleParameter && text.Fate == result.Never:
			all = append(all, v.loseText(text, tool.item, causes.ofDescription(text)))
		default:
			all = append(all, v.loseText(text, tool.item, textCause(text)))
		}
	}
	return append(all, v.argumentLosses(tool, causes)...)
}

// summariseLosses gives a line for each cause of a rule's losses, and the advice for those causes.
func summariseLosses(audit *result.Audit, rule string) (lines []string, fix string) {
	var fixes []string
	var all evidence
	for _, agent := range audit.Agents {
		var causes []string
		byCause := map[string][]result.AuditLoss{}
		for _, l := range audit.Losses {
			if l.Rule == rule && l.App == agent.App && l.Version == agent.Version {
				causes, fixes, byCause[l.Cause] = appendNew(causes, l.Cause), appendNew(fixes, l.Fix), append(byCause[l.Cause], l)
			}
		}
		for _, why := range causes {
			first := byCause[why][0]
			line := first.Path
			if first.Detail != "" {
				line += " (" + first.Detail + ")"
			} else if first.Sent > 0 {
				line = describeText(result.AuditText{Path: first.Path, Sent: first.Sent, Kept: first.Kept, FirstLost: first.FirstLost})
			}
			all.add(audit.Label(agent.App, agent.Version), andMore(line, len(byCause[why])-1)+": "+why)
		}
	}
	return all.lines(len(audit.Agents)), strings.Join(fixes, " ")
}

func describeText(text result.AuditText) string {
	if text.Kept == 0 {
		return text.Path + " never arrives"
	}
	return fmt.Sprintf("%s keeps %s of %s; first lost: %q", text.Path, comma(text.Kept), comma(text.Sent), text.FirstLost)
}

func andMore(text string, more int) string {
	if more == 0 {
		return text
	}
	return fmt.Sprintf("%s (and %d more)", text, more)
}

func appendNew(texts []string, text string) []string {
	if slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}
