package assess

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// answer is one recorded result, under its path in the audit.
type answer struct {
	tool, path string
	result     jsondoc.Doc
}

func (a *auditor) answers() (answers []answer) {
	for _, tool := range a.Server.Items[declaration.Tools] {
		if recorded := tool.Behaviour.At("result"); recorded != "" {
			answers = append(answers, answer{tool.Key, a.prefix + "tools/" + tool.Key + "/result/", recorded})
		}
		for i, other := range tool.Behaviour.Get("cases").Array() {
			if recorded := other.Get("result"); recorded.Exists() {
				answers = append(answers, answer{tool.Key, fmt.Sprintf("%stools/%s/cases/%d/result/", a.prefix, tool.Key, i), jsondoc.Doc(recorded.Raw)})
			}
		}
	}
	return answers
}

// hiddenParts names the parts of which nothing arrives, if the other part does not say the same.
func (a *auditor) hiddenParts() []string {
	return a.perApp(func(v *visit) string {
		var hidden []string
		texts := v.reachable()
		for _, answer := range slices.DeleteFunc(a.answers(), oversized) {
			for _, part := range ownParts(answer.result) {
				isHidden := func(t appText) bool { return t.Fate == result.Never && strings.HasPrefix(t.Path, answer.path+part+"/") }
				if slices.ContainsFunc(texts, isHidden) {
					hidden = append(hidden, part+" of "+answer.tool)
				}
			}
		}
		return some(slices.Compact(hidden), 3)
	})
}

// ownParts lists the parts of a result that say something that the other does not.
func ownParts(answer jsondoc.Doc) (parts []string) {
	structured := answer.Get("structuredContent")
	if !structured.Exists() {
		return []string{"content"}
	}
	var text string
	contentOwn, structuredOwn := false, false
	for _, block := range answer.Get("content.#.text").Array() {
		if gjson.Valid(block.Str) && reflect.DeepEqual(gjson.Parse(block.Str).Value(), structured.Value()) {
			return nil
		}
		text, contentOwn = text+block.Str, contentOwn || !strings.Contains(structured.Raw, string(jsondoc.Of(block.Str)))
	}
	jsondoc.Walk(structured, func(_ []string, value jsondoc.Value) bool {
		structuredOwn = structuredOwn || value.Type != gjson.JSON && !strings.Contains(text, value.String())
		return true
	})
	if contentOwn {
		parts = append(parts, "content")
	}
	if structuredOwn {
		parts = append(parts, "structuredContent")
	}
	return parts
}

// oversized tells a result that is lost for its size from one with a hidden part. No app cuts a smaller one.
func oversized(a answer) bool { return len(a.result) > 10_000 }

func (a *auditor) cutResults() []string {
	return a.perApp(func(v *visit) string {
		answers := a.answers()
		lost := slices.DeleteFunc(v.reachable(), func(t appText) bool {
			return !t.isLost() || !slices.ContainsFunc(answers, func(answer answer) bool {
				return strings.HasPrefix(t.Path, answer.path) && oversized(answer)
			})
		})
		if len(lost) == 0 {
			return ""
		}
		return andMore(describeText(lost[0].AuditText), len(lost)-1)
	})
}
