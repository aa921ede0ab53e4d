The libraries in lib/ are their makers' jars, unchanged. Each is listed with the licences that it declares.
Where a jar carries its licence text and notices, they are under META-INF. For the Apache License, Version 2.0, see
META-INF/LICENSE in the jackson-core jar.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.groupId}:${library.artifactId}:${library.version}
  Home: ${library.url!"none given"}
<#list library.licenses as licence>
  Licence: ${licence.name!""}<#if licence.url??>, ${licence.url}</#if>
</#list>
</#list>
