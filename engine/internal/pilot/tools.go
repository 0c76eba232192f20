package pilot

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/capture"
	"github.com/dyetrace/dyetrace/engine/internal/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/script"
	"github.com/dyetrace/dyetrace/engine/internal/shape"
	"github.com/dyetrace/dyetrace/engine/internal/stub"
	"github.com/dyetrace/dyetrace/engine/internal/way"
	"github.com/dyetrace/dyetrace/engine/internal/wire"
)

func (c *conversation) matches() map[*way.Target]way.Match {
	return way.Resolve(c.targets, c.catalog.Offers(c.pending.Request))
}

// wanted lists the tools that a step names.
func (c *conversation) wanted(step script.Step) []*way.Target {
	server, key := step.Ref()
	return slices.DeleteFunc(slices.Clone(c.targets), func(target *way.Target) bool {
		return target.Ref != step.Object && (target.Server != server || key != "*" || step.Verb != script.Find)
	})
}

// seek searches until the tools are shown in some detail, or each has had a second search, of its own.
func (c *conversation) seek(ctx context.Context, targets []*way.Target, detail way.Detail, end *capture.StepEnd) error {
	const mostSearches = 2
	searches := map[*way.Target]int{}
	for _, target := range targets {
		end.Sought = append(end.Sought, target.Ref)
	}
	for {
		matches := c.matches()
		var fresh, retry []way.Wanted
		for _, target := range targets {
			match := matches[target]
			switch wanted := (way.Wanted{Target: target, Offered: match.Name, Missed: searches[target] > 0}); {
			case match.Own && match.Detail >= detail || searches[target] == mostSearches:
			case wanted.Missed:
				retry = append(retry, wanted)
			default:
				fresh = append(fresh, wanted)
			}
		}
		if len(fresh) == 0 {
			if fresh = retry[:min(1, len(retry))]; len(fresh) == 0 {
				return nil
			}
		}
		call, covered := way.For(c.pending.Request).Search(fresh)
		if covered == 0 {
			return nil
		}
		for _, tool := range fresh[:covered] {
			searches[tool.Target]++
		}
		if _, err := c.act(ctx, call); err != nil {
			return err
		}
	}
}

func (c *conversation) findStep(ctx context.Context, step script.Step, end *capture.StepEnd) error {
	targets := c.wanted(step)
	if err := c.seek(ctx, targets, way.Defined, end); err != nil {
		return err
	}
	end.Outcome = script.Done
	matches := c.matches()
	for _, target := range targets {
		switch match := matches[target]; {
		case !match.Own:
			end.Outcome = script.Unreachable
		case match.Detail < way.Defined && end.Outcome == script.Done:
			end.Outcome = script.Failed
		}
	}
	return nil
}

func (c *conversation) callStep(ctx context.Context, step script.Step, end *capture.StepEnd) error {
	target := c.wanted(step)[0]
	if err := c.seek(ctx, []*way.Target{target}, way.Summarised, end); err != nil {
		return err
	}
	match := c.matches()[target]
	if match.Detail < way.Summarised {
		end.Outcome = script.Unreachable
		return nil
	}
	own := c.stub(target.Server)
	wasStale, since := isStale(own), c.mark()
	var err error
	if end.Call, err = c.act(ctx, way.Use(way.For(c.pending.Request), match.Offer, cmp.Or(step.Arguments, "{}"))); err != nil {
		return err
	}
	var changes bool
	end.Landed, _ = since("tools/call")
	if end.Outcome = script.Failed; end.Landed == target.Ref {
		end.Outcome = script.Done
		changes = slices.ContainsFunc(own.Shape.Items[shape.Tools], func(tool shape.Item) bool { return tool.ChangedBy(target.Item.Key) })
	}
	if changes && !wasStale {
		return c.absorbChange(ctx, own)
	}
	return nil
}

func isStale(s *stub.Stub) bool {
	state, _ := s.State()
	return state.Stale
}

// mark returns a function that finds the first request of a method that any server has received since.
func (p *Pilot) mark() func(method string) (ref string, received bool) {
	counts := make([]int, len(p.stubs))
	for i, s := range p.stubs {
		state, _ := s.State()
		counts[i] = len(state.Received)
	}
	return func(method string) (string, bool) {
		for i, s := range p.stubs {
			state, _ := s.State()
			for _, received := range state.Received[counts[i]:] {
				if received.Method == method && received.Key != "" {
					return s.Shape.Name + "/" + received.Key, true
				} else if received.Method == method {
					return "", true
				}
			}
		}
		return "", false
	}
}

// resourceStep lists or reads resources with the app's own tools for that.
func (c *conversation) resourceStep(ctx context.Context, step script.Step, end *capture.StepEnd) error {
	name, key := step.Ref()
	server := c.stub(name).Shape
	names, kind := way.ListResources, shape.Resources
	if step.Verb == script.Templates {
		names, kind = way.ListTemplates, shape.Templates
	}
	method, uri := kind.ListMethod(), step.URI
	if step.Verb == script.Read {
		item, _ := server.Find(shape.Resources, key)
		names, method, uri = way.ReadResource, "resources/read", cmp.Or(uri, item.Entry.Get("uri").Str)
	}

	offer, ok := way.Builtin(c.catalog.Offers(c.pending.Request), names)
	if ok && offer.Detail == way.Named {
		search, _ := way.For(c.pending.Request).Search([]way.Wanted{{Offered: offer.Name}})
		if _, err := c.act(ctx, search); err != nil {
			return err
		}
		offer, ok = way.Builtin(c.catalog.Offers(c.pending.Request), names)
	}
	if !ok && step.Verb == script.Templates {
		// Some apps have one tool for both lists.
		offer, ok = way.Builtin(c.catalog.Offers(c.pending.Request), way.ListResources)
		ok = ok && strings.Contains(offer.Declaration, "uriTemplate")
	}
	if !ok {
		end.Outcome = script.Unsupported
		return nil
	}
	since := c.mark()
	var err error
	if end.Call, err = c.act(ctx, way.Use(way.For(c.pending.Request), offer, resourceArguments(offer, name, uri))); err != nil {
		return err
	}
	// An app may answer a listing from what it fetched at the start.
	_, received := since(method)
	listed := uri == "" && slices.ContainsFunc(server.Items[kind], func(item shape.Item) bool {
		return answerHolds(c.pending.Request, end.Call, cmp.Or(item.Entry.Get("uri").Str, item.Entry.Get("uriTemplate").Str, item.Name()))
	})
	if end.Outcome = script.Failed; received || listed {
		end.Outcome = script.Done
	}
	return nil
}

// resourceArguments names the server in the field that the tool declares for it.
func resourceArguments(offer way.Offer, server, uri string) jsondoc.Doc {
	arguments := map[string]string{}
	if offer.Schema == "" {
		arguments["server"] = server
	}
	for property := range offer.Schema.Get("properties").ForEach {
		if strings.HasPrefix(property.Str, "server") {
			arguments[property.Str] = server
		}
	}
	if uri != "" {
		arguments["uri"] = uri
	}
	return jsondoc.Of(arguments)
}

func answerHolds(request *wire.Request, call, words string) bool {
	for _, text := range request.Texts {
		if text.Answers(call) && strings.Contains(text.Value, words) {
			return true
		}
	}
	return false
}
