import { DOTNET, HTTP_CLIENT } from '../../../extract/languages/csharp/sketch.ts';
import type { Call } from '../call.ts';
import type { Framework } from '../framework.ts';
import { textsOf, type Value } from '../values.ts';

/** Caches and repositories have methods of these names too, so one that is unresolved counts only with a path. */
function request(call: Call, method: Value | string, address: Value): void {
  const { target } = call;
  if (target ? target.fqn.startsWith(HTTP_CLIENT) : textsOf(address).some((each) => each.includes('/')))
    call.request(method, address, { isGuess: !target });
}

export default {
  isClient: true,
  packages: [HTTP_CLIENT],
  rules: {
    [`${DOTNET}.{Get,GetString,GetStream,GetByteArray,GetFromJson,Post,PostAsJson,Put,PutAsJson,Patch,PatchAsJson,Delete,DeleteFromJson}Async`]:
      (call) => request(call, call.name.replace(/(?<=.)[A-Z].*/, ''), call.at(0, 'requestUri')),
    [`${DOTNET}.HttpRequestMessage`]: (call) =>
      call.operands.positional.length > 1 ? request(call, call.at(0, 'method'), call.at(1, 'requestUri')) : undefined,
  },
} satisfies Framework;
