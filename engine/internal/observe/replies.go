package observe

import (
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
)

// abridged is how many code points of a reply are kept, unless a want looks at it.
const abridged = 300

// replies gives what the model got for each of its steps, as it first came.
func (c *conversation) replies(whole bool) map[string]*string {
	replies := map[string]*string{}
	for _, step := range script.Singly(c.steps) {
		if !step.GetsReply() {
			continue
		}
		texts, answered := c.lastWord(c.observer.ends[step.Label].Replies())
		reply := strings.Join(texts, "\n")
		if start := head(reply, abridged); !whole && len(start) < len(reply) {
			reply = start + "…"
		}
		replies[step.Label] = nil
		if answered {
			replies[step.Label] = new(strings.Clone(reply))
		}
	}
	return replies
}

// lastWord is the result of the last of some calls that has one. The results before it only said that the app was still at work.
func (c *conversation) lastWord(calls []string) (texts []string, answered bool) {
	for _, call := range slices.Backward(calls) {
		if r := c.answeredIn(call); r != nil {
			return resultTexts(r, call), true
		}
	}
	return nil, false
}

func resultTexts(r *request, call string) (texts []string) {
	for _, text := range r.Texts {
		if text.Answers(call) && !repeatsToolName(text) {
			texts = append(texts, text.Value)
		}
	}
	return texts
}

// repeatsToolName reports whether a text is the tool's name, which the Gemini format puts into each result, and Chat Completions may.
func repeatsToolName(text wire.Text) bool {
	return strings.HasSuffix(text.Path, "functionResponse.name") || strings.HasSuffix(text.Path, "function_response.name") || text.Path == ".name"
}
