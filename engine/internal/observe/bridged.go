package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// stretch is the traffic on one part of the way between the app and a server, with each tool under the server's name for it.
// A way has one stretch, and one more for each gateway.
type stretch struct {
	*mcpLog
	server *declaration.Server
	// gateway is the one at its far end, and "" if the server is.
	gateway string
	// renamed and strangers are as declaration.Server.Renamed gives them.
	renamed   map[string]string
	strangers []string
	// carriers is worked out on first use.
	carriers map[carrierKey][]*carrier
}

// carrier is a part of a message in which strings travel together: a greeting, a list's entry, an answer or a notification.
type carrier struct {
	where string
	at    time.Duration
	value jsondoc.Value
	// late says that it came when its request had been cancelled.
	late bool
}

// carrierKey is an entry or the place of an answer. A greeting, a skill and an action have only a field.
type carrierKey struct {
	entry listEntry
	place place
}

var (
	inGreeting = carrierKey{place: place{field: "greeting"}}
	inSkills   = carrierKey{place: place{field: "skills"}}
	inActions  = carrierKey{place: place{field: "actions"}}
)

// readWay gives the stretches to a server, from the app's on.
func readWay(c *capture.Capture, server *declaration.Server) (way []*stretch) {
	for _, hop := range c.Bridges() {
		s := &stretch{server: server, gateway: hop.Name}
		s.mcpLog = readLog(s.underOwnNames(hop.MCP), hop.Events, server.Name)
		way = append(way, s)
	}
	return append(way, &stretch{mcpLog: readLog(c.MCP, c.Events, server.Name), server: server})
}

// underOwnNames undoes a gateway's renaming of tools, in copies of the messages.
func (s *stretch) underOwnNames(messages []*capture.Message) []*capture.Message {
	messages = slices.DeleteFunc(slices.Clone(messages), func(m *capture.Message) bool { return m.Server != s.server.Name })
	var listed []jsondoc.Value
	for _, m := range messages {
		listed = append(listed, m.Body.Get("result.tools").Array()...)
	}
	if s.renamed, s.strangers = s.server.Renamed(listed); len(s.renamed) == 0 {
		return messages
	}
	own := map[string]string{}
	for key, name := range s.renamed {
		tool, _ := s.server.Find(declaration.Tools, key)
		own[name] = tool.Name()
	}
	for i, m := range messages {
		undone := *m
		undone.Body = m.Body.MapStrings(func(path []string, text string) string {
			isName := len(path) == 4 && path[1] == "tools" || len(path) == 2 && m.Method() == "tools/call"
			if isName && path[len(path)-1] == "name" {
				return cmp.Or(own[text], text)
			}
			return text
		})
		messages[i] = &undone
	}
	return messages
}

func (s *stretch) keyOf(text declaration.Source) carrierKey {
	switch kind, key, _, isItem := text.Item(); {
	case text.Action() != "":
		return inActions
	case isFiled(text):
		return inSkills
	case text.Answer() != "":
		return carrierKey{place: placeOf(text)}
	case isItem:
		item, _ := s.server.Find(kind, key)
		return carrierKey{entry: entryIn(kind, item.Entry.Parse())}
	}
	return inGreeting
}

// carriersOf lists where on the stretch a text would be.
func (s *stretch) carriersOf(text declaration.Source) []*carrier {
	if s.carriers == nil {
		s.index()
	}
	return s.carriers[s.keyOf(text)]
}

func (s *stretch) index() {
	s.carriers = map[carrierKey][]*carrier{}
	tasks := map[string]carrierKey{}
	for _, request := range s.requests {
		method, answer := request.Method(), request.answer
		if !request.FromApp || answer == "" {
			continue
		}
		add := func(key carrierKey, value jsondoc.Value) {
			s.carriers[key] = append(s.carriers[key], &carrier{"the answer to " + method, request.answerAt, value, request.timelyAnswer() == ""})
		}
		if answer.Get("result.inputRequests").Exists() || answer.Get("result.task").Exists() || strings.HasPrefix(method, "tasks/") {
			add(inActions, answer.Parse())
		}
		kind := slices.IndexFunc(declaration.Kinds, func(kind declaration.Kind) bool { return kind.ListMethod() == method })
		switch use, isUse := useOf(s.server, request.Message); {
		case s.isForSkills(request):
			add(inSkills, answer.Parse())
		case isUse:
			key := carrierKey{place: place{s.server.Name, use.Kind, use.Key, use.AnswerName()}}
			tasks[cmp.Or(answer.Get("result.task.taskId").Str, answer.Get("result.taskId").Str)] = key
			add(key, answer.Parse())
		case request.Body.Get("params.taskId").Exists():
			add(tasks[request.Body.Get("params.taskId").Str], answer.Parse())
		case kind >= 0:
			for _, entry := range answer.Get("result." + string(declaration.Kinds[kind])).ForEach {
				add(carrierKey{entry: entryIn(declaration.Kinds[kind], entry)}, entry)
			}
		case declaration.IsHandshake(method) && answer.Get("result").Exists():
			add(inGreeting, answer.Get("result"))
		}
	}
	for _, m := range s.messages {
		if !m.FromApp && (m.Method() != "" || m.Body.Parse().Type == gjson.String) {
			s.carriers[inActions] = append(s.carriers[inActions], &carrier{where: cmp.Or(m.Method(), "a line"), at: m.At, value: m.Body.Parse()})
		}
	}
}

func (s *stretch) isForSkills(request *mcpRequest) bool {
	_, _, isSkills := s.server.SkillAt(request.Body.Get("params.uri").Str)
	return isSkills && request.Method() == "resources/read" || request.Method() == declaration.SkillList.ListMethod() || request.Method() == declaration.GetSkill
}

// held is a string in a carrier, by its path there.
type held struct{ path, text string }

func (c *carrier) strings(yield func(held) bool) {
	going := true
	jsondoc.Walk(c.value, func(path []string, value jsondoc.Value) bool {
		if going && value.Type == gjson.String {
			going = yield(held{strings.Join(path, "/"), value.Str})
		}
		return going
	})
}

// passing is the fullest copy of a text on a stretch. in is the carrier that has it or, failing that, the last that should have.
type passing struct {
	align.Copy
	in *carrier
	as held
}

// find looks for a text among the strings that can be it. The server's other strings cannot, while they are where the server put them.
func (s *stretch) find(of *source, server *stretch) (best passing) {
	others, hasOwn := map[held]bool{}, false
	for _, c := range server.carriersOf(of.Source) {
		for one := range c.strings {
			isOwn := one.text == of.Value && strings.HasSuffix(of.Local(), one.path)
			others[one], hasOwn = !isOwn, hasOwn || isOwn
		}
	}
	for _, c := range s.carriersOf(of.Source) {
		if best.Kept == 0 {
			best.in = c
		}
		for one := range c.strings {
			if others[one] && (hasOwn || one.text != of.Value) {
				continue
			}
			if one.text == of.Value {
				return passing{align.Copy{Whole: true, Kept: utf8.RuneCountInString(of.Value)}, c, one}
			}
			if found := of.sent().Among(align.NewSeen(one.text), nil); found.Beats(best.Copy) {
				best = passing{found, c, one}
			}
		}
	}
	return best
}

// checkBridges makes sure that the app has met each server, and that its tools can be told under their new names.
func (o *observer) checkBridges() error {
	for _, server := range o.capture.Servers {
		way := o.ways[server.Name]
		for i, s := range way {
			if slices.ContainsFunc(s.messages, func(m *capture.Message) bool { return m.FromApp }) {
				continue
			} else if i == 0 {
				return fmt.Errorf("the app never contacted server %q", server.Name)
			}
			return &result.Failure{Kind: result.GatewayFailed, Message: fmt.Sprintf("the gateway %s never contacted server %q", way[i-1].gateway, server.Name)}
		}
		near := way[0]
		isMissing := func(tool declaration.Item) bool {
			return len(near.carriersOf(server.Source(string(declaration.Tools), tool.Key, "name"))) == 0
		}
		if len(near.strangers) > 0 && slices.ContainsFunc(server.Items[declaration.Tools], isMissing) {
			return cannotTell("%s lists the tool %s, which may be one of server %q under another name", near.gateway, strconv.Quote(near.strangers[0]), server.Name)
		}
	}
	return nil
}
