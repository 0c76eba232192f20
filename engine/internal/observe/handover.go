package observe

import (
	"cmp"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// handover is what one server gave the app, and when it first did, as the MCP log shows it.
type handover struct {
	server *declaration.Server
	// greeted is nil if no handshake was answered.
	greeted *time.Duration
	listed  map[listEntry]time.Duration
	// answered has the strings of each answer that the app asked for. An answer that failed has none.
	answered map[place]map[string]time.Duration
	// ofSkills has the texts of its skills, by path.
	ofSkills map[string]time.Duration
	// failed has the methods of the requests that got no answer in time, or an error, and the paths of such files of a skill.
	failed map[string]bool
}

// listEntry is an item as its list names it.
type listEntry struct {
	kind      declaration.Kind
	name, uri string
}

func entryIn(kind declaration.Kind, entry jsondoc.Value) listEntry {
	return listEntry{kind, entry.Get("name").String(), entry.Get("uri").Str + entry.Get("uriTemplate").Str}
}

func (o *observer) serverOf(text declaration.Source) *declaration.Server {
	return declaration.Named(o.capture.Servers, text.Origin.Name)
}

// sentAt is when a text was first given to the app, if it ever was.
func (o *observer) sentAt(of declaration.Source, text string) (at time.Duration, wasSent bool) {
	if of.Origin.Kind == declaration.FromWorkspace {
		at, why := o.givenAt(of)
		return at, why == ""
	}
	if action := of.Action(); action != "" {
		at = o.firstActed(of.Origin.Name, action)
		return at, at > 0
	}
	h := o.handover(o.serverOf(of))
	switch kind, key, _, isItem := of.Item(); {
	case isFiled(of):
		at, wasSent = h.ofSkills[of.String()]
	case of.Answer() != "":
		at, wasSent = h.answered[placeOf(of)][text]
	case isItem:
		item, _ := h.server.Find(kind, key)
		at, wasSent = h.listed[entryIn(kind, item.Entry.Parse())]
	case h.greeted != nil:
		at, wasSent = *h.greeted, true
	}
	return at, wasSent
}

// wasAskedFor reports whether the app made a request that should have brought a text.
func (h *handover) wasAskedFor(text declaration.Source) bool {
	switch kind, _, _, isItem := text.Item(); {
	case text.Action() != "":
		return false
	case isFiled(text):
		return h.failed[declaration.SkillList.ListMethod()] || h.failed[text.String()]
	case text.Answer() != "":
		return h.answered[placeOf(text)] != nil
	case isItem:
		return h.failed[kind.ListMethod()]
	}
	return h.failed["initialize"] || h.failed["server/discover"]
}

// handover reads a server's log when a text of it is first missed.
func (o *observer) handover(server *declaration.Server) *handover {
	if o.handovers[server] == nil {
		o.handovers[server] = readHandover(server, o.logs[server.Name])
	}
	return o.handovers[server]
}

func readHandover(server *declaration.Server, log *mcpLog) *handover {
	h := &handover{server: server, listed: map[listEntry]time.Duration{}, answered: map[place]map[string]time.Duration{}, ofSkills: map[string]time.Duration{}, failed: map[string]bool{}}
	// tasks has the place of the call that each task stands for, by the task's id.
	tasks := map[string]place{}
	for _, request := range log.requests {
		if !request.FromApp {
			continue
		}
		method, answer := request.Method(), request.timelyAnswer()
		kind := slices.IndexFunc(declaration.Kinds, func(kind declaration.Kind) bool { return kind.ListMethod() == method })
		task := request.Body.Get("params.taskId").Str
		_, file, isSkills := server.SkillAt(request.Body.Get("params.uri").Str)
		switch use, isUse := useOf(server, request.Message); {
		case isSkills && method == "resources/read" && answer.Get("result").Exists():
			h.ofSkills[file.String()] = cmp.Or(h.ofSkills[file.String()], request.end)
		case isSkills && method == "resources/read":
			h.failed[file.String()] = true
		case isUse:
			at := place{server.Name, use.Kind, use.Key, use.AnswerName()}
			h.addAnswer(at, answer, request.end)
			tasks[cmp.Or(answer.Get("result.task.taskId").Str, answer.Get("result.taskId").Str)] = at
		case task != "":
			h.addAnswer(tasks[task], answer, request.end)
		case !answer.Get("result").Exists():
			h.failed[method] = true
		case kind >= 0:
			h.addList(declaration.Kinds[kind], answer, request.end)
		case method == declaration.SkillList.ListMethod() || method == declaration.GetSkill:
			h.addSkills(answer, request.end)
		case declaration.IsHandshake(method):
			h.greeted = cmp.Or(h.greeted, &request.end)
		}
	}
	return h
}

func (h *handover) addAnswer(at place, answer jsondoc.Doc, sent time.Duration) {
	if h.answered[at] == nil {
		h.answered[at] = map[string]time.Duration{}
	}
	texts := h.answered[at]
	jsondoc.Walk(answer.Parse(), func(_ []string, value jsondoc.Value) bool {
		if value.Type == gjson.String {
			texts[value.Str] = cmp.Or(texts[value.Str], sent)
		}
		return true
	})
}

func (h *handover) addList(kind declaration.Kind, answer jsondoc.Doc, sent time.Duration) {
	for _, entry := range answer.Get("result." + string(kind)).ForEach {
		key := entryIn(kind, entry)
		h.listed[key] = cmp.Or(h.listed[key], sent)
	}
}

func (h *handover) addSkills(answer jsondoc.Doc, sent time.Duration) {
	uris := map[string]bool{answer.Get("result.skill.uri").Str: true}
	for _, uri := range answer.Get("result.skills.#.uri").ForEach {
		uris[uri.Str] = true
	}
	for _, skill := range h.server.Skills {
		if path := skill.Source(h.server.Origin(), declaration.SkillDescription).String(); uris[skill.URI()] {
			h.ofSkills[path] = cmp.Or(h.ofSkills[path], sent)
		}
	}
}

// useOf is the tool, prompt or resource that a message of the app's asks for.
func useOf(server *declaration.Server, m *capture.Message) (declaration.Use, bool) {
	if !m.FromApp || !declaration.UsesItem(m.Method()) {
		return declaration.Use{}, false
	}
	return server.Addressed(m.Method(), m.Body.At("params"), func(kind declaration.Kind) []declaration.Item { return server.Items[kind] })
}

// firstActed is when a server first did an action, or 0 if it never did.
func (o *observer) firstActed(server, action string) time.Duration {
	for _, event := range o.logs[server].events {
		if event.Kind == capture.Acted && event.Detail == action {
			return event.At
		}
	}
	return 0
}

// fillPlaceholders makes each prompt's and resource's text what the server first sent, with arguments in the place of {{name}}.
func (o *observer) fillPlaceholders(server *declaration.Server) {
	for _, request := range o.logs[server.Name].requests {
		if request.Method() == "tools/call" || request.timelyAnswer() == "" {
			continue
		}
		if use, isUse := useOf(server, request.Message); isUse {
			if s := o.byPath[server.Source(string(use.Kind), use.Key, use.AnswerName()).String()]; s != nil && s.fill == nil && s.Last() == "text" {
				s.declared, s.fill, s.Value = s.Value, use.Fill, use.Fill(s.Value)
			}
		}
	}
}
