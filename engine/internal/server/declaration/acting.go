package declaration

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Verb is what an action does. schema/study.cue explains each.
type Verb string

// The verbs.
const (
	Wait     Verb = "wait"
	Progress Verb = "progress"
	Log      Verb = "log"
	Ping     Verb = "ping"
	Changed  Verb = "changed"
	Updated  Verb = "updated"
	Answer   Verb = "answer"
	Elicit   Verb = "elicit"
	Sample   Verb = "sample"
	Roots    Verb = "roots"
	Task     Verb = "task"
	Exit     Verb = "exit"
	Hang     Verb = "hang"
	Drop     Verb = "drop"
	Write    Verb = "write"
	Status   Verb = "status"
	Forget   Verb = "forget"
	Expire   Verb = "expire"
)

// Verbs lists what an action can do.
var Verbs = []Verb{Wait, Progress, Log, Ping, Changed, Updated, Answer, Elicit, Sample, Roots, Task, Exit, Hang, Drop, Write, Status, Forget, Expire}

// Final reports whether nothing can follow the verb.
func (v Verb) Final() bool { return v == Exit || v == Hang || v == Drop || v == Status }

// Methods are the requests and notifications that an app can send to a server.
var Methods = []string{
	"initialize", "server/discover", "ping", "tools/list", "tools/call", "prompts/list", "prompts/get",
	"resources/list", "resources/templates/list", "resources/read", "resources/subscribe", "resources/unsubscribe",
	"subscriptions/listen", "completion/complete", "logging/setLevel", "tasks/get", "tasks/result", "tasks/cancel",
	"notifications/initialized", "notifications/cancelled", "notifications/progress", "notifications/roots/list_changed",
}

// IsHandshake reports whether a method opens a connection, in either era of the protocol.
func IsHandshake(method string) bool { return method == "initialize" || method == "server/discover" }

// Trigger says when a server acts. One of Call, Method and Start is set.
type Trigger struct {
	// Call is the key of a tool.
	Call, Method string
	Start        bool
	// Nth is the one time that the trigger fires, from 1, or 0 for every time.
	Nth int
	Do  []Action
}

// Action is one thing that a server does.
type Action struct {
	// Path is the action's place in its server, such as "on/0/do/1".
	Path string
	Verb Verb
	// Value is what the study wrote for the verb.
	Value jsondoc.Doc
	// The action is done Times times, with a pause of Every after each.
	Times int
	Every time.Duration
	// Timeout is how long the server waits for the app's answer to its request.
	Timeout time.Duration
	// Body and Headers go with an HTTP status.
	Body    string
	Headers map[string]string
}

// Duration is the length of a wait.
func (a Action) Duration() time.Duration { return duration(a.Value.Parse()) }

// TakesTime reports whether the action waits on the clock, or for ever.
func (a Action) TakesTime() bool { return a.Verb == Wait || a.Verb == Hang || a.Every > 0 }

func duration(text jsondoc.Value) time.Duration {
	parsed, _ := time.ParseDuration(text.Str) // loading has checked it, and none is 0
	return parsed
}

// Triggers reads the server's On.
func (s *Server) Triggers() (triggers []Trigger) {
	for i, on := range s.On.Parse().Array() {
		trigger := Trigger{Call: on.Get("call").Str, Method: on.Get("method").Str, Start: on.Get("start").Bool(), Nth: int(on.Get("nth").Int())}
		for j, written := range on.Get("do").Array() {
			trigger.Do = append(trigger.Do, readAction(fmt.Sprintf("on/%d/do/%d", i, j), written))
		}
		triggers = append(triggers, trigger)
	}
	return triggers
}

func readAction(path string, written jsondoc.Value) Action {
	action := Action{
		Path: path, Times: max(1, int(written.Get("times").Int())), Every: duration(written.Get("every")),
		Timeout: cmp.Or(duration(written.Get("timeout")), time.Minute), Body: written.Get("body").Str, Headers: map[string]string{},
	}
	for _, verb := range Verbs {
		if value := written.Get(string(verb)); value.Exists() {
			action.Verb, action.Value = verb, jsondoc.Doc(value.Raw)
		}
	}
	for name, value := range written.Get("headers").ForEach {
		action.Headers[name.Str] = value.Str
	}
	return action
}

// steersAction reports whether a string of On is never sent. field is its path from there.
func steersAction(field []string) bool {
	return len(field) < 4 || slices.Contains([]string{string(Wait), string(Changed), string(Updated), "every", "timeout"}, field[3])
}

// TasksExtension is the capability under which the modern protocol has tasks, as a path.
const TasksExtension = `extensions.io\.modelcontextprotocol/tasks`

// WithActing adds the capabilities that the server's actions need.
func (s *Server) WithActing(capabilities jsondoc.Doc) jsondoc.Doc {
	for _, trigger := range s.Triggers() {
		for _, action := range trigger.Do {
			switch action.Verb {
			case Log:
				capabilities = capabilities.With("logging", "{}")
			case Changed:
				capabilities = capabilities.With(action.Value.Parse().Str+".listChanged", "true")
			case Updated:
				capabilities = capabilities.With("resources.subscribe", "true")
			case Task:
				capabilities = capabilities.With("tasks", `{"cancel":{},"requests":{"tools":{"call":{}}}}`).With(TasksExtension, "{}")
			}
		}
	}
	return capabilities
}

// AllowTasks tells apps which tools may run as tasks, unless a tool says so itself.
func (s *Server) AllowTasks() {
	for _, trigger := range s.Triggers() {
		if !slices.ContainsFunc(trigger.Do, func(action Action) bool { return action.Verb == Task }) {
			continue
		}
		for i, tool := range s.Items[Tools] {
			if trigger.Call == tool.Key || trigger.Method == "tools/call" {
				s.Items[Tools][i].Entry = tool.Entry.WithDefault("execution.taskSupport", `"optional"`)
			}
		}
	}
}
