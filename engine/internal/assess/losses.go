package assess

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/observe/outline"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/result"
)

// loss is a loss as it is reported, and as an edit would have to cure it.
type loss struct {
	result.AuditLoss
	problem Problem
}

// lose makes a loss. tool is empty for one that is no tool's, and path has no prefix.
func (v *visit) lose(kind result.LossKind, rule string, tool declaration.Item, path string, why cause) loss {
	l := loss{
		result.AuditLoss{App: v.App, Version: v.Version, Kind: kind, Path: v.prefix + path, Rule: rule, Cause: why.why, Fix: why.fix},
		Problem{Run: v.ID, Server: v.server.Name, Tool: tool, What: string(kind), Remedy: why.remedy},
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
		return nil
	}
	byTool := map[string][]appText{}
	for _, text := range v.reachable() {
		if text.of.rule == ruleInstructions && text.isLost() {
			all = append(all, v.loseText(text, noTool, textCause(text)))
		} else if text.of.rule != "" {
			byTool[text.of.tool] = append(byTool[text.of.tool], text)
		}
	}
	drops := newDropCauses(v)
	for i, tool := range v.tools {
		loseTool := func(rule string, why cause) {
			l := v.lose(result.LostTool, rule, tool.item, "tools/"+tool.item.Key, why)
			l.Collision = drops.collision(tool.item)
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
	if text.of.rule == ruleParameter {
		l.problem.Field = text.of.Source.Field()[1:]
	}
	return l
}

// definitionLosses lists the descriptions and arguments that are lost of a tool that arrives.
func (v *visit) definitionLosses(tool appTool, texts []appText) (all []loss) {
	causes := newSchemaCauses(tool.item, texts, v.Recipe.Quirks)
	for _, text := range texts {
		switch {
		case !text.isLost():
		case text.of.rule == ruleParameter && text.Fate == result.Never:
			all = append(all, v.loseText(text, tool.item, causes.ofDescription(text)))
		default:
			all = append(all, v.loseText(text, tool.item, textCause(text)))
		}
	}
	if tool.Schema == nil {
		return all
	}
	for _, erased := range tool.Schema.Erased {
		field := causes.schema().Split(erased)
		path := strings.TrimSuffix("tools/"+tool.item.Key+"/inputSchema/"+erased, "/")
		l := v.lose(result.LostArgument, ruleParameter, tool.item, path, causes.ofArgument(field))
		l.problem.What, l.problem.Field = l.problem.What+" "+propertyAt(causes.schema(), field), field
		all = append(all, l)
	}
	return all
}

// propertyAt is the name of the innermost property on a path, which no edit changes.
func propertyAt(schema *outline.Schema, path []string) string {
	for n := len(path); n > 1; n-- {
		if path[n-2] == "properties" && schema.Position(path[:n]) == "property" {
			return path[n-1]
		}
	}
	return ""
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
			if first.Sent > 0 {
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
