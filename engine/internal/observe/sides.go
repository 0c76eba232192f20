package observe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Sides pairs what went into the app with what came out of it, step by step. A run that is an error has none, unless
// the app crashed, since what it lacks may be our own fault. A live model takes no steps, so its run has only the start.
func Sides(c *capture.Capture) []result.StepSides {
	o, err := read(c)
	if o.run(c, err, Options{Crash: true}).Status != result.OK {
		return nil
	}
	p := &pairer{observer: o, calls: o.receivedCalls(), defined: map[string]bool{}, paired: map[*mcpRequest]bool{}}
	all := []result.StepSides{{Label: string(script.Prompt), Pairs: p.instructions()}}
	if c.Run.Mode == result.Live {
		return all
	}
	return append(all, p.steps(o.main)...)
}

// pairer uses each of a run's MCP requests for one step, and shows each tool's definition once.
type pairer struct {
	*observer
	calls   []receivedCall
	defined map[string]bool
	paired  map[*mcpRequest]bool
}

func (p *pairer) instructions() (pairs []result.Pair) {
	if _, err := p.main.texts(); err != nil {
		return nil // an absence would be unproven
	}
	for _, s := range p.sources {
		if !s.IsInstructions() {
			continue
		} else if _, wasSent := p.sentAt(s.Source, s.Value); !wasSent {
			continue
		}
		pair := result.Pair{What: "the instructions of " + s.Origin.Name, Sent: &s.Value}
		if fullest := p.main.found[s].fullest; fullest.in != nil {
			pair.Got = new(fullest.in.Value[fullest.Spans[0][0]:fullest.Spans[len(fullest.Spans)-1][1]])
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

func (p *pairer) steps(c *conversation) (all []result.StepSides) {
	for _, step := range script.Singly(c.steps) {
		end := p.ends[step.Label]
		sides := result.StepSides{Label: step.Label, Outcome: string(end.Outcome)}
		switch {
		case end.Outcome == script.Skipped || end.Outcome == script.Unsupported:
		case step.Verb == script.Find:
			sides.Pairs = p.definitions(c, step)
		case step.Verb == script.Call:
			sides.Pairs = append(p.definitions(c, step), p.call(c, step)...)
		case step.Verb == script.Read || step.Verb == script.Resources || step.Verb == script.Templates:
			sides.Pairs = []result.Pair{{What: "the answer for " + step.Object, Sent: p.resourceAnswer(step), Got: c.replyTo(end)}}
		}
		all = append(all, sides)
		if step.Verb == script.Subagent {
			all = append(all, p.steps(p.conversations[step.Label])...)
		}
	}
	return all
}

// definitions are those of the named tools that a step is the first to use.
func (p *pairer) definitions(c *conversation, step script.Step) (pairs []result.Pair) {
	server, key := step.Ref()
	for _, target := range p.catalog.Targets {
		if target.Server != server || key != target.Item.Key && (key != "*" || target.Item.Filler) || p.defined[target.Ref] {
			continue
		}
		p.defined[target.Ref] = true
		pair, entry := result.Pair{What: "the definition of " + target.Ref}, target.Item.Entry
		if _, listed := p.handover(declaration.Named(p.capture.Servers, server)).listed[entryIn(declaration.Tools, entry.Parse())]; listed {
			pair.Sent = definitionText(entry.Get("name").Str, entry.Get("description").Str, entry.At("inputSchema"), "")
		}
		if match := c.resolved()[target]; match.Name != "" {
			pair.Got = definitionText(match.Name, match.Description, match.Schema, match.Declaration)
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

func definitionText(name, description string, schema jsondoc.Doc, typeScript string) *string {
	lines := []string{name, description, cmp.Or(sortedJSON(schema), typeScript)}
	return new(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"))
}

// sortedJSON is on one line with its keys in order, so that only a change of meaning shows.
func sortedJSON(doc jsondoc.Doc) string { return doc.Get(`@pretty:{"sortKeys":true}|@ugly`).Raw }

func (p *pairer) call(c *conversation, step script.Step) []result.Pair {
	end := p.ends[step.Label]
	if end.Outcome == script.Unreachable {
		return nil
	}
	arguments := result.Pair{What: "the arguments for " + step.Object, ToServer: true, Sent: new(sortedJSON(cmp.Or(step.Arguments, "{}")))}
	answer := result.Pair{What: "the result of " + step.Object, Got: c.replyTo(end)}
	if call, arrived := c.takeCall(step, &p.calls); arrived {
		arguments.Got, answer.Sent = new(cmp.Or(sortedJSON(call.arguments()), "(no arguments)")), answerText(call.last.timelyAnswer())
		if call.ref() != step.Object {
			arguments.What += ", which went to " + call.ref()
		}
	} else if end.Outcome == script.Crashed && end.Call == "" {
		return nil // the model may not have got as far as the call
	}
	return []result.Pair{arguments, answer}
}

// resourceAnswer is what the server answered to a step's read or, for a list, to all requests for it.
func (p *pairer) resourceAnswer(step script.Step) *string {
	name, key := step.Ref()
	listMethod := map[script.Verb]string{script.Resources: "resources/list", script.Templates: "resources/templates/list"}[step.Verb]
	pages := map[string]bool{}
	for _, request := range cmp.Or(p.logs[name], &mcpLog{}).requests {
		use, isUse := useOf(declaration.Named(p.capture.Servers, name), request.Message)
		if step.Verb == script.Read && isUse && request.Method() == "resources/read" && use.Key == key && !p.paired[request] {
			p.paired[request] = true
			return answerText(request.timelyAnswer())
		} else if answer := request.timelyAnswer(); answer != "" && request.Method() == listMethod {
			pages[*answerText(answer)] = true
		}
	}
	if len(pages) == 0 {
		return nil
	}
	return new(strings.Join(slices.Sorted(maps.Keys(pages)), "\n"))
}

// answerText has a line for each block and each further field of a JSON-RPC response. It is nil if there was none.
func answerText(response jsondoc.Doc) *string {
	if response == "" {
		return nil
	} else if failure := response.At("error"); failure != "" {
		return new("error: " + sortedJSON(failure))
	}
	var lines []string
	for field, value := range response.Get("result").ForEach {
		switch {
		case slices.Contains([]string{"resultType", "_meta", "ttlMs", "cacheScope"}, field.Str): // these are for the app
		case (field.Str == "content" || field.Str == "contents") && value.IsArray():
			for _, block := range value.Array() {
				lines = append(lines, blockText(block))
			}
		default:
			lines = append(lines, field.Str+": "+sortedJSON(jsondoc.Doc(value.Raw)))
		}
	}
	return new(strings.Join(lines, "\n"))
}

func blockText(block jsondoc.Value) string {
	if embedded := block.Get("resource"); embedded.IsObject() {
		block = embedded
	}
	if data := cmp.Or(block.Get("data").Str, block.Get("blob").Str); data != "" {
		return mediaText(wire.Media{Type: block.Get("mimeType").Str, Data: data})
	} else if block.Get("text").Exists() {
		return block.Get("text").String()
	}
	return sortedJSON(jsondoc.Doc(block.Raw))
}

func mediaText(media wire.Media) string {
	return fmt.Sprintf("(%s of %s bytes, as media)", media.Type, humanize.Comma(int64(len(media.Bytes()))))
}

// replyTo is the result that the model got for a step, or nil. Some formats carry a result's pictures in a message
// of their own, so it has all media that came first in the same request, unless they are in another result.
func (c *conversation) replyTo(end capture.StepEnd) *string {
	lines, answered := c.lastWord(end.Replies())
	if !answered {
		return nil
	}
	for r, part := range c.distinctParts {
		for _, call := range end.Replies() {
			isOwn := slices.ContainsFunc(part.Results, func(id string) bool { return wire.Text{Call: id}.Answers(call) })
			for _, media := range part.Media {
				if r == c.answeredIn(call) && (isOwn || len(part.Results) == 0) {
					lines = append(lines, mediaText(media))
				}
			}
		}
	}
	return new(strings.Join(lines, "\n"))
}
