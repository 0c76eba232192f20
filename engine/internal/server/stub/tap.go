package stub

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// The SDK keeps the sessions and picks the stream for each message, but its types drop what they do not
// know. So the stub's own data passes through it under these keys, and the tap takes them out again.
const (
	// cargoKey, in _meta, holds the app's parameters as they came, or an order for the tap.
	cargoKey = "dyetrace"
	// errorKey, in a result, holds a declared error, which need not be valid.
	errorKey = "dyetrace-error"
	// silenceKey, in a result, keeps the answer back.
	silenceKey = "dyetrace-silence"
)

// order is what the tap does in place of sending the message that carries it.
type order struct {
	// Method and Params make a request or a notification.
	Method string      `json:",omitempty"`
	Params jsondoc.Doc `json:",omitempty"`
	// Line is sent as it is.
	Line *string `json:",omitempty"`

	// Cut ends the connection: with an exit status, with an HTTP status, or else with nothing.
	Cut     bool              `json:",omitempty"`
	Exit    *int              `json:",omitempty"`
	Status  int               `json:",omitempty"`
	Body    string            `json:",omitempty"`
	Headers map[string]string `json:",omitempty"`
}

func (o order) meta() mcp.Meta { return mcp.Meta{cargoKey: string(jsondoc.Of(o))} }

// send has the tap carry out an order, on the stream that belongs to ctx.
func (o order) send(ctx context.Context, session *mcp.ServerSession) error {
	return session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{Meta: o.meta()})
}

// ask sends the order's request, and waits for the answer or else cancels it. The log has what the answer says.
func (o order) ask(ctx context.Context, session *mcp.ServerSession, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return session.Ping(ctx, &mcp.PingParams{Meta: o.meta()})
}

// incoming logs a message from the app. One that is not JSON comes back as a JSON string.
func (s *Stub) incoming(data []byte, on *tap, header http.Header) jsondoc.Doc {
	s.update(func(state *State) { s.stamp(&state.Contacted) })
	message := jsondoc.Doc(bytes.TrimSpace(data))
	if !gjson.Valid(string(message)) {
		message = jsondoc.Of(string(message))
	}
	headers := map[string]string{}
	for name, values := range header {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	s.recorder.Message(capture.Message{Server: s.Declared.Name, FromApp: true, Body: message, Connection: on.connection, Post: on.post, Headers: headers})
	return message
}

// forSDK is the text that the SDK gets for a message.
func forSDK(message jsondoc.Doc, text string) string {
	if params := message.At("params"); params.Parse().IsObject() {
		return string(message.With("params._meta."+cargoKey, jsondoc.Of(string(params))))
	}
	return text
}

// paramsOf undoes forSDK.
func paramsOf(request mcp.Request) jsondoc.Doc {
	params := jsondoc.Of(request.GetParams())
	if cargo := params.Get("_meta." + cargoKey); cargo.Exists() {
		return jsondoc.Doc(cargo.Str)
	}
	return params
}

// refusal answers the handshake of an era that the server does not speak, and is "" for any other message.
// The SDK would answer with another code, or with a counter-offer, and so give itself away.
func (s *Stub) refusal(message jsondoc.Doc) jsondoc.Doc {
	modernOnly := s.Declared.Pinned == declaration.Modern
	legacyOnly := s.Declared.Legacy || s.Declared.Transport == "sse" || s.Declared.Pinned != "" && !modernOnly
	method := message.Get("method").Str
	var refused jsondoc.Doc
	switch {
	case method == "server/discover" && legacyOnly:
		refused = `{"code":-32601,"message":"Method not found"}`
	case method == "initialize" && modernOnly:
		// The specification has a modern server name its versions, since that is all that a legacy client can show its user.
		refused = jsondoc.Of(map[string]any{
			"code": mcp.CodeUnsupportedProtocolVersion, "message": "Unsupported protocol version; this server speaks " + declaration.Modern,
			"data": map[string]any{"supported": s.versions(), "requested": message.Get("params.protocolVersion").Str},
		})
	default:
		return ""
	}
	defer s.receive(context.Background(), method, "")()
	s.sleep(s.ctx, s.untilStarted())
	return jsondoc.Doc(`{"jsonrpc":"2.0"}`).With("id", message.At("id")).With("error", refused)
}

// tap logs what a stub sends, and carries out orders. The SDK writes a whole message, or a whole event, at a time.
type tap struct {
	stub       *Stub
	connection string
	post       int64
	// cut has the transport end the connection.
	cut func(fault order)

	mu sync.Mutex
	to io.Writer
	// fault is the order that cut the connection. Nothing is sent after it.
	fault *order
	// wrote says that something was sent, and answered that a JSON-RPC response was.
	wrote, answered bool
}

func (t *tap) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, session, isEndpoint := bytes.Cut(data, []byte("?sessionid=")); isEndpoint && !t.wrote && bytes.HasPrefix(data, []byte("event: endpoint")) {
		t.connection, t.post = string(bytes.TrimSpace(session)), 0 // a legacy SSE stream names its session first
	}
	out := data
	begin, end := bytes.IndexByte(data, '{'), bytes.LastIndexByte(data, '}')+1
	if t.fault == nil && begin >= 0 && end > begin && gjson.GetBytes(data[begin:end], "jsonrpc").Exists() {
		text, sends := t.unwrap(jsondoc.Doc(data[begin:end]))
		if !sends {
			return len(data), nil
		}
		out = bytes.Join([][]byte{data[:begin], []byte(text), data[end:]}, nil)
	}
	if t.fault != nil {
		return len(data), nil
	}
	t.wrote = true
	if _, err := t.to.Write(out); err != nil {
		return 0, err
	}
	return len(data), nil
}

// unwrap takes the stub's own data out of a message. It logs and returns what is to be sent, if anything.
func (t *tap) unwrap(message jsondoc.Doc) (text string, sends bool) {
	var o order
	_ = json.Unmarshal([]byte(message.Get("params._meta."+cargoKey).Str), &o) // most messages carry no order
	switch failure := message.At("result." + errorKey); {
	case o.Cut:
		t.fault = &o
		t.cut(o)
		return "", false
	case message.Get("result." + silenceKey).Exists():
		return "", false
	case o.Line != nil:
		t.log(jsondoc.Of(*o.Line))
		return *o.Line, true
	case o.Method != "":
		message = message.With("method", jsondoc.Of(o.Method)).With("params", o.Params)
	case failure != "":
		message = message.Without("result").With("error", failure)
	}
	t.answered = t.answered || !message.Get("method").Exists()
	t.log(message)
	return string(message), true
}

func (t *tap) log(message jsondoc.Doc) {
	t.stub.recorder.Message(capture.Message{Server: t.stub.Declared.Name, Body: message, Connection: t.connection, Post: t.post})
}

func (t *tap) isCut() bool {
	fault, _, _ := t.end()
	return fault != nil
}

// end says how the connection stands.
func (t *tap) end() (fault *order, wrote, answered bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.fault, t.wrote, t.answered
}

// Close leaves closing to whoever opened the connection.
func (*tap) Close() error { return nil }
