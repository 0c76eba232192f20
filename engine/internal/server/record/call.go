package record

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

const (
	// maxRounds bounds how often one call is made while the server answers input_required.
	maxRounds = 10
	// busyPause is the wait before a call is repeated for a server that asked for nothing but another try.
	busyPause = 250 * time.Millisecond
)

// callTools makes the calls that the options name. It checks them all before it calls any tool.
func (c *client) callTools(ctx context.Context, tools []declaration.Item) ([]declaration.RecordedCall, error) {
	_, isRemote := c.conn.(*remote)
	calls, headers := c.Calls, make([]http.Header, len(c.Calls))
	for i, call := range calls {
		if isAnswered(call) {
			continue
		}
		at := slices.IndexFunc(tools, func(tool declaration.Item) bool { return tool.Name() == call.Tool })
		if at < 0 && c.MayPostpone {
			return nil, nil
		} else if at < 0 {
			return nil, noSuchTool(call.Tool, tools)
		}
		if !isRemote || !c.modern {
			continue
		}
		var err error
		headers[i], err = callHeaders(tools[at], call.Arguments)
		if err != nil {
			return nil, fmt.Errorf("a client must not call the tool %q over HTTP: %w", call.Tool, err)
		}
	}
	for i, call := range calls {
		if isAnswered(call) {
			continue
		}
		result, err := c.callTool(withHeaders(ctx, headers[i]), call)
		refused, ok := errors.AsType[*refusal](err)
		switch {
		case err == nil:
			calls[i].Result = result
		case ok && c.isToolsAnswer(err):
			calls[i].Error = jsondoc.Of(refused.answer)
		case refusedWith(err, mcp.CodeMissingRequiredClientCapabilities) && !c.Elicitation:
			return nil, fmt.Errorf("the call of %q: %w; if it needs elicitation, pass --elicitation", call.Tool, err)
		default:
			return nil, fmt.Errorf("the call of %q: %w", call.Tool, err)
		}
	}
	return calls, nil
}

// isAnswered reports whether a call was made before a login, or for an earlier recording. It is never made again.
func isAnswered(call declaration.RecordedCall) bool { return call.Result != "" || call.Error != "" }

// isToolsAnswer reports whether a refusal is one that any client would get, and so worth replaying.
func (c *client) isToolsAnswer(err error) bool {
	if !c.modern {
		// A legacy server keeps HTTP's error statuses for faults of the session.
		return statusOf(err) == 0
	}
	return !refusedWith(err, mcp.CodeHeaderMismatch) &&
		!refusedWith(err, mcp.CodeMissingRequiredClientCapabilities) &&
		!refusedWith(err, mcp.CodeUnsupportedProtocolVersion)
}

// callParams are the parameters of tools/call. The last two answer an input_required result.
type callParams struct {
	Name           string                `json:"name"`
	Arguments      jsondoc.Doc           `json:"arguments,omitempty"`
	InputResponses map[string]formAnswer `json:"inputResponses,omitempty"`
	RequestState   jsondoc.Doc           `json:"requestState,omitempty"`
}

// callTool repeats a call with the input that the server asks for, and returns the final result.
func (c *client) callTool(ctx context.Context, call declaration.RecordedCall) (jsondoc.Doc, error) {
	params := callParams{Name: call.Tool, Arguments: call.Arguments}
	for range maxRounds {
		result, err := c.call(ctx, "tools/call", jsondoc.Of(params))
		if err != nil || result.Get("resultType").Str != "input_required" {
			return result, err
		}
		params.InputResponses, err = c.provideInput(result.At("inputRequests"), params.InputResponses)
		if err != nil {
			return "", err
		}
		params.RequestState = result.At("requestState")
		if len(params.InputResponses) == 0 {
			if params.RequestState == "" {
				return "", errors.New("the server answered input_required, with neither inputRequests nor requestState")
			}
			pause(ctx, busyPause)
		}
	}
	return "", fmt.Errorf("the server still answered input_required after %d rounds", maxRounds)
}

// provideInput answers the requests of an input_required result. earlier is the answers of the round before.
func (c *client) provideInput(requests jsondoc.Doc, earlier map[string]formAnswer) (map[string]formAnswer, error) {
	answers := map[string]formAnswer{}
	for key, request := range requests.Parse().Map() {
		method := request.Get("method").Str
		answer := fillForm(jsondoc.Doc(request.Get("params").Raw))
		switch {
		case method != elicit:
			return nil, fmt.Errorf("the server needs an answer to %q, which a recording cannot give", method)
		case !c.Elicitation:
			return nil, errors.New("the server needs a form filled in; pass --elicitation to answer with the form's defaults")
		case answer.Action == decline && earlier[key].Action == decline:
			return nil, fmt.Errorf("the server insists on the form %q, which its defaults do not fill", key)
		}
		answers[key] = answer
	}
	return answers, nil
}
