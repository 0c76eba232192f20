package observe_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/cueschema"
	"github.com/dyetrace/dyetrace/engine/internal/study/marker"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/study/want"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/result"
)

const boilerplate = "Errors come back as a status code and a short message."

// staged is a capture of one request, whose system text and tools an imagined app has written.
func staged(t *testing.T, prompt string, markers []marker.Marker, app func(s *declaration.Server) (system string, tools jsondoc.Doc)) *capture.Capture {
	t.Helper()
	server := &declaration.Server{Name: "s", Greeting: `{"instructions":"Orders are looked up by their number."}`, Items: map[declaration.Kind][]declaration.Item{}}
	server.Declare(declaration.Tools, "a", `{"title":"Find","description":"Find an order. `+boilerplate+`"}`)
	server.Declare(declaration.Tools, "b", `{"description":"Cancel an order. `+boilerplate+`"}`)
	marked, placed, err := marker.Place("", workspace.Origins{Servers: []*declaration.Server{server}}, markers)
	if err != nil {
		t.Fatal(err)
	}
	system, tools := app(marked.Servers[0])
	body := `{"system":` + jsondoc.Of(system) + `,"tools":` + tools + `,"messages":[{"role":"user","content":` + jsondoc.Of("<query>"+prompt+"</query>") + `}]}`
	return &capture.Capture{
		Run: result.Facts{Mode: result.Scripted}, Design: capture.Design{Origins: marked, Markers: placed, Prompt: prompt},
		MCP:       []*capture.Message{{Server: "s", FromApp: true, Body: `{"method":"initialize"}`}},
		Exchanges: []*capture.Exchange{{Kind: capture.Loop, Path: "/v1/messages", Body: body, Label: capture.Label{Conversation: capture.Main, After: script.Prompt}}},
	}
}

// onlyToolA shows the first tool, and nothing else of the server.
func onlyToolA(s *declaration.Server) (string, jsondoc.Doc) {
	description := s.Items[declaration.Tools][0].Entry.At("description")
	return "IMPORTANT: be careful.", `[{"name":"s_a","description":` + description + `}]`
}

func TestWhatIsNoSighting(t *testing.T) {
	const rule = "Never refund an order twice in one day."
	observed := observe.Run(staged(t, "Is this true? "+rule, []marker.Marker{
		{Name: "said by the user", In: "s/tools/b/result/content/0/text", Text: rule},
		{Name: "said by the app", In: "s/instructions", Text: "IMPORTANT:"},
		{Name: "sharing prose with another tool", In: "s/tools/b/description"},
	}, onlyToolA), observe.Options{Texts: true}).Observed
	for name, seen := range observed.Markers {
		if seen.Seen || seen.Kept != 0 {
			t.Errorf("%s: %s", name, jsondoc.Of(seen))
		}
	}
	for path, whole := range map[string]bool{"s/tools/a/description": true, "s/tools/a/title": false, "s/tools/b/description": false} {
		if seen := observed.Texts[path]; seen.Whole != whole || seen.Seen != whole {
			t.Errorf("%s: %s", path, jsondoc.Of(seen))
		}
	}
}

func TestAbsenceNeedsAControl(t *testing.T) {
	for cause, spoil := range map[string]func(*capture.Capture){
		"carried the prompt":  func(c *capture.Capture) { c.Prompt = "Something else." },
		"no main-loop":        func(c *capture.Capture) { c.Exchanges[0].Kind = capture.Side },
		"never contacted":     func(c *capture.Capture) { c.MCP = nil },
		"never finished step": func(c *capture.Capture) { c.Script = []script.Step{{Label: "call"}} },
		"cannot read":         func(c *capture.Capture) { c.Exchanges[0].Body = `{"turns":[]}` },
		"model's last call": func(c *capture.Capture) {
			c.Exchanges[0].Reply = `{"type":"message","content":[{"type":"tool_use","name":"s_a"}]}`
		},
	} {
		c := staged(t, "Hello.", nil, onlyToolA)
		spoil(c)
		if run := observe.Run(c, observe.Options{}); run.Status != result.Error || run.Observed != nil || !strings.Contains(run.Cause, cause) {
			t.Errorf("got %s (%s), want an error about %q", run.Status, run.Cause, cause)
		}
	}
}

// Every field that a want can name is observed, and the other way round.
func TestTheSchemaMatchesTheTypes(t *testing.T) {
	var compare func(path string, goType reflect.Type, schema cue.Value)
	compare = func(path string, goType reflect.Type, schema cue.Value) {
		switch goType.Kind() {
		case reflect.Pointer:
			compare(path, goType.Elem(), schema)
		case reflect.Map, reflect.Slice:
			compare(path+".*", goType.Elem(), want.Child(schema, "any"))
		case reflect.Struct:
			var names []string
			for _, field := range reflect.VisibleFields(goType) {
				if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !field.Anonymous {
					names = append(names, name)
					compare(path+"."+name, field.Type, want.Child(schema, name))
				}
			}
			if declared := want.Names(schema); !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(declared))) {
				t.Errorf("%s: Go has %v, and the schema %v", path, names, declared)
			}
		}
	}
	schema := cueschema.Definition("Observed")
	compare("observed", reflect.TypeFor[result.Observed](), schema)

	run := observe.Run(staged(t, "Hello.", []marker.Marker{{Name: "m", In: "s/instructions"}}, onlyToolA), observe.Options{Texts: true, Tokens: true})
	if err := schema.Unify(cueschema.Context().CompileString(string(jsondoc.Of(run.Observed)))).Validate(cue.Concrete(true)); err != nil {
		t.Error(err)
	}
}
