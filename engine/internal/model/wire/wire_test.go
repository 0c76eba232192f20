package wire_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"io"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
)

// fixtures say the same in each format. Each text names its place.
var fixtures = map[string]string{
	"/v1/messages": `{"model":"m","stream":true,"metadata":{"note":"at other"},"system":[{"type":"text","text":"at system"}],
		"tools":[{"name":"t","description":"at tools","input_schema":{"type":"object"}},{"name":"u","description":"at nowhere","defer_loading":true}],
		"messages":[{"role":"user","content":"at user"},{"role":"assistant","content":[{"type":"tool_use","id":"c1","name":"t","input":{"q":"at assistant"}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":[{"type":"text","text":"at result"},{"type":"image","source":{"type":"base64","data":"AAAA"}}]}]}]}`,
	"/v1/responses": `{"model":"m","stream":true,"metadata":{"note":"at other"},"instructions":"at system",
		"tools":[{"type":"namespace","name":"n","tools":[{"type":"function","name":"t","description":"at tools","parameters":{"type":"object"}}]}],
		"input":[{"role":"user","content":[{"type":"input_text","text":"at user"}]},{"type":"function_call","call_id":"c1","name":"t","arguments":"at assistant"},
		{"type":"function_call_output","call_id":"c1","output":[{"type":"input_text","text":"at result"},{"type":"input_image","image_url":"data:image/png;base64,AAAA"}]}]}`,
	"/v1/chat/completions": `{"model":"m","stream":true,"user":"at other",
		"tools":[{"type":"function","function":{"name":"t","description":"at tools","parameters":{"type":"object"}}}],
		"messages":[{"role":"system","content":"at system"},{"role":"user","content":[{"type":"text","text":"at user"},{"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA"}}]},
		{"role":"assistant","tool_calls":[{"id":"c1","function":{"name":"t","arguments":"at assistant"}}]},{"role":"tool","tool_call_id":"c1","content":"at result"}]}`,
	"/v1beta/models/m:streamGenerateContent": `{"labels":{"note":"at other"},"systemInstruction":{"parts":[{"text":"at system"}]},
		"tools":[{"functionDeclarations":[{"name":"t","description":"at tools","parametersJsonSchema":{"type":"object"}}]}],
		"contents":[{"role":"user","parts":[{"text":"at user"}]},{"role":"model","parts":[{"functionCall":{"name":"t","args":{"q":"at assistant"}}}]},
		{"role":"user","parts":[{"functionResponse":{"id":"c1","name":"t","response":{"output":"at result"}}},{"inlineData":{"mimeType":"image/png","data":"AAAA"}}]}]}`,
}

func parse(t *testing.T, path string) *wire.Request {
	t.Helper()
	request, err := new(wire.Parser).Parse(path, fixtures[path])
	if err != nil {
		t.Fatal(err)
	}
	return request
}

func TestEachFormatGivesTheSameRequest(t *testing.T) {
	for path := range fixtures {
		request := parse(t, path)
		places, media := 0, ""
		for _, text := range request.Texts {
			if place, ok := strings.CutPrefix(text.Value, "at "); ok {
				places++
				if place != string(text.Place) || text.Answers("c1") != (text.Place == wire.Result) {
					t.Errorf("%s: %+v is misplaced", path, text)
				}
			}
		}
		for _, part := range request.Parts {
			for _, block := range part.Media {
				media += block.Data
			}
		}
		tool, _ := request.Tool("t")
		if places != 6 || media != "AAAA" || request.Model != "m" || !request.Stream || tool.Description != "at tools" || tool.Schema != `{"type":"object"}` {
			t.Errorf("%s: %d places, media %q, tool %+v, request %+v", path, places, media, tool, request)
		}
	}
}

func TestSinceDropsWhatAnAppMayReplay(t *testing.T) {
	for path := range fixtures {
		for call, want := range map[string][]string{"": {"at tools"}, "c9": {"at tools"}, "c1": {"at tools", "at result"}} {
			var got []string
			for _, text := range parse(t, path).Since(call).Texts {
				if strings.HasPrefix(text.Value, "at ") {
					got = append(got, text.Value)
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s since %q (-want +got):\n%s", path, call, diff)
			}
		}
	}
}

func TestRepliesReadBackAndACutOneIsNotComplete(t *testing.T) {
	want := wire.Reply{
		Text: "Two\n\nlines \"é\".", Calls: []wire.Call{{ID: "c2", Name: "t", Input: `{"q":"data: x"}`}}, Usage: wire.Usage{Input: 12, Output: 3}, Complete: true,
	}
	for path := range fixtures {
		for _, stream := range []bool{true, false} {
			request := parse(t, path)
			request.Stream = stream
			_, body := request.Encode(want)
			if diff := cmp.Diff(want, request.Format.Decode(body)); diff != "" {
				t.Errorf("%s, stream %v: %s", path, stream, diff)
			}
			for end := range strings.LastIndexByte(body, '}') {
				if request.Format.Decode(body[:end]).Complete {
					t.Fatalf("%s: complete after only %q", path, body[:end])
				}
			}
		}
	}
}

func TestWhatCannotBeReadIsAnError(t *testing.T) {
	for _, body := range []string{`[]`, `{"turns":[]}`, `{"input":{}}`, `{"input":[],"previous_response_id":"r"}`, `{"input":[],"thread":{"previous_message_id":"m"}}`} {
		if _, err := new(wire.Parser).Parse("/v1/responses", body); err == nil {
			t.Errorf("%s was accepted", body)
		}
	}
}

func TestCompressedBodies(t *testing.T) {
	for encoding, compress := range map[string]func(io.Writer) io.WriteCloser{
		"gzip":    func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"deflate": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"br":      func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"zstd":    func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z },
	} {
		var compressed bytes.Buffer
		writer := compress(&compressed)
		if _, err := io.WriteString(writer, "body"); err != nil || writer.Close() != nil {
			t.Fatal(err)
		}
		if got, err := wire.ReadBody(encoding, &compressed); got != "body" || err != nil {
			t.Errorf("%s: got %q, %v", encoding, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, body := range fixtures {
		f.Add(body)
	}
	f.Add("event: x\ndata: {\"type\":\"content_block_delta\",\"delta\":{\"partial_json\":\"{\"}}\n\n")
	f.Fuzz(func(t *testing.T, body string) {
		for path := range fixtures {
			wire.ForPath(path).Decode(body)
			var parser wire.Parser
			first, err := parser.Parse(path, body)
			if err != nil {
				continue
			}
			if again, err := parser.Parse(path, body); err != nil || len(again.Parts) != len(first.Parts) || again.Declared != first.Declared {
				t.Fatalf("a second reading differs: %v", err)
			}
		}
	})
}

func textsOf(t *testing.T, path, body string) (*wire.Request, string) {
	t.Helper()
	request, err := new(wire.Parser).Parse(path, body)
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, text := range request.Texts {
		texts = append(texts, text.Value)
	}
	return request, strings.Join(texts, " ")
}

func TestEnvelopeKeysAreSkippedOnlyInTheEnvelope(t *testing.T) {
	const structured = `{"status":"A","type":"B","rows":[{"id":"C","role":"D","source":{"data":"E"}}]}`
	for path, body := range map[string]string{
		"/v1beta/models/m:generateContent": `{"contents":[{"role":"user","parts":[{"functionResponse":{"id":"c1","response":` + structured + `}}]}]}`,
		"/v1/responses":                    `{"input":[{"type":"function_call_output","call_id":"c1","status":"completed","output":` + structured + `}]}`,
		"/v1/chat/completions":             `{"messages":[{"role":"tool","tool_call_id":"c1","content":` + structured + `}]}`,
		"/v1/messages":                     `{"messages":[{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":[{"type":"json","value":` + structured + `}]}]}]}`,
	} {
		if request, got := textsOf(t, path, body); got != "A B C D E" || len(request.ResultOf("c1")) != 5 {
			t.Errorf("%s: got %q", path, got)
		}
	}
}

func TestADeferredToolIsHiddenUntilFound(t *testing.T) {
	const deferred = `{"type":"function","name":"a","description":"secret","defer_loading":true}`
	const tools = `"tools":[` + deferred + `,{"type":"namespace","name":"n","description":"about n","tools":[` + deferred + `,{"type":"function","name":"b"}]}]`
	request, texts := textsOf(t, "/v1/responses", `{`+tools+`,"input":[]}`)
	if _, shown := request.Tool("a"); shown || texts != "namespace n about n function b" || request.Declared != 3 || len(request.Hidden) != 2 {
		t.Errorf("got the texts %q of %d declared tools", texts, request.Declared)
	}
	request, texts = textsOf(t, "/v1/responses", `{`+tools+`,"input":[{"type":"tool_search_output","call_id":"c1","tools":[`+deferred+`]}]}`)
	if _, shown := request.Tool("a"); !shown || strings.Count(texts, "secret") != 1 {
		t.Errorf("after a search, got %q", texts)
	}
}

func TestACustomToolInChatCompletions(t *testing.T) {
	request, _ := textsOf(t, "/v1/chat/completions", `{"tools":[{"type":"custom","custom":{"name":"patch"}}],"messages":[]}`)
	tool, _ := request.Tool("patch")
	_, body := request.Encode(wire.Reply{Calls: []wire.Call{tool.Call("free text")}})
	if diff := cmp.Diff([]wire.Call{{Kind: wire.Custom, Name: "patch", Input: "free text"}}, request.Format.Decode(body).Calls); diff != "" {
		t.Error(diff)
	}
}

func TestReasoningCountsAsOutputOnce(t *testing.T) {
	for provider, completion := range map[string]string{"OpenAI": "110", "xAI": "10"} {
		body := `{"usage":{"prompt_tokens":30,"completion_tokens":` + completion + `,"total_tokens":140,"completion_tokens_details":{"reasoning_tokens":100}}}`
		if got := wire.ForPath("/v1/chat/completions").Decode(body).Usage; got != (wire.Usage{Input: 30, Output: 110}) {
			t.Errorf("%s: got %+v", provider, got)
		}
	}
}

func TestAFailureWithinAReplyKeepsItsCause(t *testing.T) {
	for _, c := range [][2]string{
		{"/v1/responses", `data: {"type":"response.failed","response":{"error":{"code":"why","message":"Because."}}}`},
		{"/v1/responses", `data: {"type":"error","code":"why","message":"Because."}`},
		{"/v1/responses", `{"output":[],"error":{"code":"why","message":"Because."}}`},
		{"/v1/messages", `data: {"type":"error","error":{"type":"why","message":"Because."}}`},
		{"/v1/chat/completions", `data: {"error":{"type":"other","code":"why","message":"Because."}}`},
	} {
		if got := wire.ForPath(c[0]).Decode(c[1]); got.Complete || !cmp.Equal(got.Failure, &wire.Failure{Code: "why", Message: "Because."}) {
			t.Errorf("%s: got %+v", c[1], got)
		}
	}
}

func TestGeminiResultsWithoutIDsDifferByTheirPlace(t *testing.T) {
	const answer = `{"role":"user","parts":[{"function_response":{"name":"t","response":{"text":"Done."}}}]}`
	var parser wire.Parser
	request, err := parser.Parse("/v1beta/models/m:generateContent", `{"tools":[{"function_declarations":[{"name":"t"}]}],"contents":[`+answer+`,`+answer+`]}`)
	if err != nil {
		t.Fatal(err)
	}
	ids := request.Results()
	if len(ids) != 2 || ids[0] == ids[1] || request.Declared != 1 {
		t.Fatalf("the results are %q, and there are %d tools", ids, request.Declared)
	}
	if diff := cmp.Diff([]string{"t", "Done."}, request.ResultOf(ids[1])); diff != "" {
		t.Error(diff)
	}
}
