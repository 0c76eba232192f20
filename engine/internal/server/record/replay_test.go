package record_test

import (
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/server/record"
	"github.com/dyetrace/dyetrace/engine/internal/server/stub"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// TestMain lets the test binary be a stub's stdio relay.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == stub.RelayCommand && stub.Relay(os.Args[2], os.Args[3]) == nil {
		return
	}
	m.Run()
}

// checkReplay records a stub that replays a recording, which must give the same recording.
func checkReplay(t *testing.T, want *declaration.Recording, transport string) {
	t.Helper()
	replayed := want.Server("s")
	replayed.Transport = transport
	server := httptest.NewServer(stub.Handler([]*stub.Stub{stub.New(t.Context(), replayed, capture.NewRecorder(&capture.Capture{}, func(error) {}))}))
	defer server.Close()
	defer server.CloseClientConnections()
	source := record.Source{URL: server.URL + stub.Path(0)}
	if transport == "stdio" {
		source = record.Source{Command: []string{os.Args[0], stub.RelayCommand, server.Listener.Addr().String(), stub.Path(0)}}
	}
	var calls []declaration.RecordedCall
	for _, call := range want.Calls {
		calls = append(calls, declaration.RecordedCall{Tool: call.Tool, Arguments: call.Arguments})
	}
	got, err := record.Record(t.Context(), source, record.Options{Calls: calls, Timeout: time.Minute})
	if err != nil {
		t.Fatalf("%s: %v", transport, err)
	}
	if got.Transport != transport {
		t.Errorf("transport %s, want %s", got.Transport, transport)
	}
	got.Transport, got.StartupMillis = want.Transport, want.StartupMillis
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s: %s", transport, diff)
	}
}

func TestReplayInBothEras(t *testing.T) {
	legacy := &declaration.Recording{
		Format:     declaration.RecordingFormat,
		Initialize: `{"instructions":"<é>\u00e9","serverInfo":{"version":"2","name":"s"},"x":1,"capabilities":{"tools":{},"prompts":{}},"protocolVersion":"2025-11-25"}`,
		Lists: map[declaration.Kind][]jsondoc.Doc{
			declaration.Tools: {
				`{"nextCursor":"opaque","tools":[{"z":1.0,"name":"b","inputSchema":{"type":"array","n":12345678901234567890}}],"_meta":{"a":1}}`,
				`{"tools":[{"name":"a b/é","annotations":{}},{"name":"b"}]}`,
			},
			declaration.Prompts: {`{"prompts":[{"name":"p"}]}`},
		},
		Calls: []declaration.RecordedCall{
			{Tool: "b", Arguments: `{"n":1}`, Result: `{"structuredContent":{"b":1,"a":2}}`},
			{Tool: "b", Arguments: `{"n":2}`, Error: `{"code":7,"message":"No.","data":{"b":1,"a":2}}`},
		},
	}
	for _, transport := range []string{"stdio", "http", "sse"} {
		checkReplay(t, legacy, transport)
	}
	const envelope = `"resultType":"complete","ttlMs":5,"cacheScope":"public"`
	modern := &declaration.Recording{
		Format:   declaration.RecordingFormat,
		Discover: `{"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"s"}},"supportedVersions":["2026-07-28"],"instructions":"Hi.","capabilities":{"tools":{}},` + envelope + `}`,
		Lists:    map[declaration.Kind][]jsondoc.Doc{declaration.Tools: {`{` + envelope + `,"tools":[{"name":"a"}]}`}},
		Calls:    []declaration.RecordedCall{{Tool: "a", Arguments: `{}`, Result: `{"resultType":"complete","content":[]}`}},
	}
	for _, transport := range []string{"stdio", "http"} {
		checkReplay(t, modern, transport)
	}
}
