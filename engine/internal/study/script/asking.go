package script

import (
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// ArgumentSource is the source of the texts and numbers in the step's arguments.
func (s Step) ArgumentSource() declaration.Source {
	return declaration.Source{Origin: declaration.Origin{Kind: declaration.FromStep, Name: s.Label}, Path: []string{"arguments"}}
}

// AsksFor reports whether the step, or one within it, would bring a text. server is the text's, and nil for a workspace's.
func (s Step) AsksFor(server *declaration.Server, text declaration.Source) bool {
	if len(s.Steps) > 0 {
		return slices.ContainsFunc(s.Steps, func(inner Step) bool { return inner.AsksFor(server, text) })
	}
	if key, field := text.Skill(); field == declaration.SkillBody {
		return (s.Verb == Skill || s.Verb == Invoke) && s.Object == text.Origin.Name+"/"+key
	} else if server == nil {
		return s.Verb == Read && s.Object == text.String() || s.GetsReply() && workspace.EventOf(text) == workspace.AfterTool
	}
	if tool := server.CallBefore(text); tool != "" && s.Verb == Call && s.Object == server.Name+"/"+tool {
		return true
	}
	kind, key, _, isItem := text.Item()
	named, answer := s.Object == server.Name+"/"+key, text.Answer()
	switch {
	case !isItem:
		return false
	case s.Verb == Pick:
		return named && kind == declaration.Prompts
	case s.Verb == Call && named && kind == declaration.Tools && answer != "":
		tool, _ := server.Find(kind, key)
		return declaration.Use{Item: tool, Arguments: s.Arguments}.AnswerName() == answer
	case s.Verb == Read || s.Verb == Mention:
		return named && answer != "" && (kind == declaration.Resources || kind == declaration.Templates)
	}
	return answer == "" && s.Object == server.Name && (s.Verb == Resources && kind == declaration.Resources || s.Verb == Templates && kind == declaration.Templates)
}

// Asking lists the steps that would bring a text. Calls that are made together count singly.
func Asking(steps []Step, server *declaration.Server, text declaration.Source) []Step {
	return slices.DeleteFunc(Singly(steps), func(step Step) bool { return !step.AsksFor(server, text) })
}
