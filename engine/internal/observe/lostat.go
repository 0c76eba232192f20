package observe

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/observe/outline"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// This file is the one place that decides which hop lost something. It goes from the server towards the model, and names the first.

// attribute fills in who lost what an observation misses.
func (o *observer) attribute(observed *result.Observed, options Options) {
	o.before = o.beforeTranslator(options)
	earlier := o.before.observedOrNone()
	o.main.attribute(observed.Markers, observed.Tools, result.SubagentSeen{Markers: earlier.Markers, Tools: earlier.Tools}, "")
	for label, seen := range observed.Subagents {
		o.conversations[label].attribute(seen.Markers, seen.Tools, earlier.Subagents[label], label)
	}
	for path, seen := range observed.Texts {
		seen.LostAt = o.lostAt(o.byPath[path], seen.Fate, seen.Unsent, o.main.unlessUnfound(o.byPath[path].Source, earlier.Texts[path].LostAt))
		observed.Texts[path] = seen
	}
	for _, server := range o.capture.Servers {
		for _, block := range server.Media() {
			path := block.Source.String()
			seen := observed.Media[path]
			fate := seen.Fate
			if seen.AsText && !seen.Seen {
				fate = result.Dropped // a model cannot look at base64
			}
			seen.LostAt = o.lostAt(&source{Source: declaration.OfMedia(block.Source), Value: block.Value}, fate, seen.Unsent, earlier.Media[path].LostAt)
			observed.Media[path] = seen
		}
		for _, sent := range server.Results() {
			if seen, wasSent := observed.Results[sent.String()]; wasSent && seen.Fate != result.Whole {
				seen.LostAt = o.orLater(o.bridgeThatCut(sent.Source, observed), earlier.Results[sent.String()].LostAt)
				observed.Results[sent.String()] = seen
			}
		}
	}
}

// attribute does the markers and the tools of a conversation. label is "" for the main one.
func (c *conversation) attribute(markers map[string]result.MarkerSeen, tools map[string]result.ToolSeen, earlier result.SubagentSeen, label string) {
	o := c.observer
	for _, target := range o.catalog.Targets {
		seen, isNamed := tools[target.Ref]
		if !isNamed {
			continue
		}
		server := declaration.Named(o.capture.Servers, target.Server)
		name := &source{Source: server.Source(string(declaration.Tools), target.Item.Key, "name"), Value: target.Item.Name()}
		if seen.Offered == result.Unreachable && !o.withheld(server, target.Item.Key) && o.listedFrom(name.Source) != never && !o.failedToList(name) {
			bridge := o.holderOf(name.Source)
			if sent, wasSent := o.sentAt(name.Source, name.Value); wasSent && o.isBridged(name.Source) && o.wasDue(name.Source, sent) {
				bridge = o.bridgeThatLost(name)
			}
			seen.LostAt = o.orLater(bridge, c.unlessUnfound(name.Source, earlier.Tools[target.Ref].LostAt))
		}
		if seen.Schema != nil {
			switch was := earlier.Tools[target.Ref].Schema; {
			case o.before == nil:
				seen.Schema.ChangedAt = o.bridgesThatChanged(name.Source)
			case was == nil:
				seen.Schema.ChangedAt = append(o.bridgesThatChanged(name.Source), result.AtUnknown)
			case o.before.changesSchema(cmp.Or(label, capture.Main), target.Ref, c.resolved()[target].Offer):
				seen.Schema.ChangedAt = append(slices.Clip(was.ChangedAt), o.before.gateway)
			default:
				seen.Schema.ChangedAt = was.ChangedAt
			}
		}
		tools[target.Ref] = seen
	}
	for i, t := range c.traces() {
		name := o.capture.Markers[i].Name
		seen := markers[name]
		seen.LostAt = o.lostAt(t.source, seen.Fate, seen.Unsent, c.unlessUnfound(t.source.Source, earlier.Markers[name].LostAt))
		markers[name] = seen
	}
}

// failedToList reports whether a tool never left its server, because the server's own answer to the list failed.
func (o *observer) failedToList(tool *source) bool {
	_, wasSent := o.sentAt(tool.Source, tool.Value)
	return !wasSent && o.handover(o.serverOf(tool.Source)).wasAskedFor(tool.Source) && o.holderOf(tool.Source) == ""
}

// unlessUnfound takes the blame for a tool's definition from the app, if a gateway broke the search that would have brought it.
// Some apps show a server's instructions only with its tools, so there is then no telling who lost those.
func (c *conversation) unlessUnfound(text declaration.Source, earlier *string) *string {
	before := c.observer.before
	if before == nil || !before.breaksSearch {
		return earlier
	}
	kind, key, _, _ := text.Item()
	isInstructions := text.String() == text.Origin.Name+"/instructions"
	for target, match := range c.resolved() {
		if target.Server == text.Origin.Name && (isInstructions || target.Item.Key == key) && match.Detail >= toolaccess.Summarised {
			return earlier
		}
	}
	switch {
	case kind == declaration.Tools && text.Answer() == "":
		return &before.gateway
	case isInstructions && earlier != nil && *earlier == result.AtApp:
		return new(result.AtUnknown)
	}
	return earlier
}

// lostAt is nil unless a text was cut, dropped or held back. earlier is what the run before the last translator says.
func (o *observer) lostAt(of *source, fate result.Fate, why result.UnsentReason, earlier *string) *string {
	switch {
	case why == result.HeldBack:
		return new(o.holderOf(of.Source))
	case fate != result.Cut && fate != result.Dropped:
		return nil
	}
	return o.orLater(o.bridgeThatLost(of), earlier)
}

// orLater names a bridge if there is one, and else whichever of the app and the translators is at fault.
func (o *observer) orLater(bridge string, earlier *string) *string {
	switch {
	case bridge != "":
		return &bridge
	case o.before == nil:
		return new(result.AtApp)
	case o.before.observed == nil:
		return cmp.Or(earlier, new(result.AtUnknown))
	}
	return cmp.Or(earlier, &o.before.gateway)
}

// bridgeThatLost is the first gateway that did not pass the whole of a text towards the app, or "".
func (o *observer) bridgeThatLost(of *source) string {
	if !o.isBridged(of.Source) {
		return ""
	}
	way := o.ways[of.Origin.Name]
	for _, s := range slices.Backward(way[:len(way)-1]) {
		if s.find(of, way[len(way)-1]).Whole {
			continue
		}
		// A gateway that nobody asked for the text has not lost it.
		if of.Action() == "" && len(s.carriersOf(of.Source)) == 0 && len(o.asking(s, of.Source)) == 0 {
			return cmp.Or(o.holderOf(of.Source), s.gateway)
		}
		return s.gateway
	}
	return ""
}

// bridgeThatCut is the first gateway that lost any part of a tool's result, or "".
func (o *observer) bridgeThatCut(sent declaration.Source, observed *result.Observed) string {
	way, blamed := o.ways[sent.Origin.Name], map[string]bool{}
	if len(way) == 1 {
		return ""
	}
	blame := func(path string, hop *string) {
		if part, isOwn := strings.CutPrefix(path, sent.String()+"/"); isOwn && hop != nil && !strings.HasPrefix(part, "_meta") {
			blamed[*hop] = true
		}
	}
	for path, seen := range observed.Texts {
		blame(path, seen.LostAt)
	}
	for path, seen := range observed.Media {
		blame(path, seen.LostAt)
	}
	// Structured content may hold no string at all.
	data := func(s *stretch) (value any) {
		for _, c := range s.carriersOf(sent.Below("structuredContent")) {
			if own := c.value.Get("result.structuredContent"); own.Exists() {
				value = own.Value()
			}
		}
		return value
	}
	for i := len(way) - 2; i >= 0; i-- {
		if behind := data(way[i+1]); blamed[way[i].gateway] || behind != nil && !reflect.DeepEqual(behind, data(way[i])) {
			return way[i].gateway
		}
	}
	return ""
}

// bridgesThatChanged lists the gateways that changed the input schema of a text's tool.
func (o *observer) bridgesThatChanged(tool declaration.Source) []string {
	way, changers := o.ways[tool.Origin.Name], []string{}
	for i := len(way) - 2; i >= 0; i-- {
		in, out := way[i+1].carriersOf(tool), way[i].carriersOf(tool)
		if len(in) > 0 && len(out) > 0 && differs(jsondoc.Doc(in[0].value.Get("inputSchema").Raw), jsondoc.Doc(out[0].value.Get("inputSchema").Raw)) {
			changers = append(changers, way[i].gateway)
		}
	}
	return changers
}

func differs(schema, other jsondoc.Doc) bool {
	lost, gained := outline.Diff(schema, other)
	return len(lost)+len(gained) > 0
}
