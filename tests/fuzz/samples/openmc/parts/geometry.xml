<geometry>
  <surface id="1" type="x-plane" coeffs="-9" boundary="periodic" periodic_surface_id="2"/>
  <surface id="2" type="x-plane" coeffs="9" boundary="periodic"/>
  <surface id="3" type="x-cylinder" coeffs="0 0 9" boundary="reflective"/>
  <surface id="4" type="z-cone" coeffs="0 0 4 0.25"/>
  <surface id="5" type="quadric" coeffs="1 1 4 0 0 0 0 0 -32 59"/>
  <surface id="6" type="plane" coeffs="0 1 2 3"/>
  <cell id="1" material="1" region="1 -2 -3 (-4 | -5 6)"/>
  <cell id="2" material="2" region="1 -2 -3 ~(-4 | -5 6)"/>
</geometry>
